import { metricsFor } from '../../../src-shared/catalog/metrics.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { Judge } from '../../selection/judge.ts'
import type { Strategy } from '../../selection/path.ts'
import type { Decision } from '../../selection/stop.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import type { OpenProject } from '../context.ts'
import { shelfIn, truthOn, type SelectionRecord } from './record.ts'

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

const lastJudge = lastForProject<Judge>()

export const judgeOf = ({ store, setup }: OpenProject, { truth, baseline }: SelectionRecord): Judge =>
  lastJudge(store, [truth, baseline, setup.cutoff], () => {
    const shelf = shelfIn(store)
    return new Judge(truthOn(shelf, truth), shelf, baseline, setup.cutoff)
  })

/** A metric that these rows cannot give falls back to the variance scale, and its tolerance goes with it. */
export function decisionOf({ metric, cutoff, tolerance }: Setup, judge: Judge, level: number): Decision {
  const needed = metric === 'sensitivity' ? ([metric, 'specificity'] as const) : [metric]
  const isUsable =
    metricsFor(judge.truth.target).includes(metric) && needed.every((one) => judge.canScore(one))
  return isUsable ? { metric, cutoff, tolerance, level } : { metric: 'r2', cutoff, tolerance: null, level }
}

export const budgetSettings = ({ costs, keep }: Setup): string => fingerprint(costs, keep)
export const resamplingSettings = ({ metric, cutoff, tolerance, keep }: Setup, strategy: Strategy): string =>
  fingerprint(metric, cutoff, tolerance, keep, strategy.ordering, strategy.screen, strategy.race)
