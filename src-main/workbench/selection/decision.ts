import { decisionSchema, type Decision, type OwnChoices } from '../../../src-shared/api/selection.ts'
import { metricsFor } from '../../../src-shared/catalog/metrics.ts'
import { badSetup } from '../../../src-shared/errors.ts'
import { describeUnscorable, describeUnsuitable } from '../../../src-shared/present/selection-conclusion.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { Archive } from '../../evaluation/archive.ts'
import type { Strategy, Terms } from '../../selection/path.ts'
import { dearerCopies } from '../../selection/ties.ts'
import { arraysIn, loadTruth } from '../../store/arrays.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { Target } from '../../table/dataset.ts'
import type { SelectionRecord } from './record.ts'

/** Holds one value for each open project, and makes it again when `inputs` differ. */
export function lastForProject<Value>(): (store: ProjectStore, inputs: unknown, make: () => Value) => Value {
  const held = new WeakMap<ProjectStore, { key: string; value: Value }>()
  return (store, inputs, make) => {
    const key = fingerprint(inputs)
    const last = held.get(store)
    if (last?.key === key) return last.value
    const value = make()
    held.set(store, { key, value })
    return value
  }
}

const lastArchive = lastForProject<Archive>()

/** The same object from one request to the next, so that no score is worked out twice. */
export const archiveOf = (store: ProjectStore, record: SelectionRecord, cutoff: number): Archive =>
  lastArchive(store, [record.provenance, record.truth, cutoff], () => {
    const arrays = arraysIn(store)
    return new Archive(loadTruth(arrays, record.truth), cutoff, arrays)
  }).include(record.archive)

/** Why the metric cannot decide, or null if it can. Without an archive, only whether it suits the target. */
export function metricRefusal({ metric }: Decision, target: Target, archive?: Archive): string | null {
  if (!metricsFor(target).includes(metric)) return describeUnsuitable(metric, target)
  return archive?.canDecideBy(metric) === false ? describeUnscorable(metric, target) : null
}

export function requireDecision(setup: Setup, target: Target, archive?: Archive): Decision {
  const refusal = metricRefusal(setup, target, archive)
  if (refusal) throw badSetup(refusal)
  return decisionSchema.parse(setup)
}

/** Without steps by hand nothing is added, so that results from before they counted still match. */
const unlessNone = (own?: OwnChoices) => (own && own.removed.length + own.held.length > 0 ? [own] : [])

export const budgetSettings = ({ costs, keep }: Setup, own?: OwnChoices): string =>
  fingerprint(costs, keep, ...unlessNone(own))

export const resamplingSettings = (
  { metric, cutoff, stop, tolerance, keep }: Setup,
  { ordering, screen, race, ...terms }: Strategy & Terms,
  own?: OwnChoices,
): string =>
  // Nor does the default stop add anything.
  fingerprint(
    metric,
    cutoff,
    tolerance,
    keep,
    ordering,
    screen,
    race,
    ...(stop === 'best' ? [] : [stop]),
    ...unlessNone(own),
    ...dearerCopies(terms),
  )
