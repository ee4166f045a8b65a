// What each kind of saved result depends on, as it is in the project now.
import type { Explanation } from '../../src-shared/api/cxplain.ts'
import type { RowShapley } from '../../src-shared/api/model.ts'
import { estimatorCatalog } from '../../src-shared/catalog/estimators.ts'
import { dataSetupSchema, type LearnerName, type Setup } from '../../src-shared/setup.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { members } from '../learners/auto/learner.ts'
import { learnerNamed, standInLearner } from '../learners/learners.ts'
import { commandFingerprint } from '../models/command.ts'
import type { OpenProject } from './context.ts'
import { methodVersions } from './method-versions.ts'
import { isInSample, wrappingDocument, type StoredWrapping } from './model/stored-wrapping.ts'
import type { Provenance } from './provenance.ts'

type Part = Partial<Pick<Provenance, 'settings' | 'versions'>>

const settings = ({ setup }: OpenProject, ...names: (keyof Setup)[]): Part => ({
  settings: Object.fromEntries(names.map((name) => [name, setup[name]])),
})

const version = (method: keyof typeof methodVersions): Part => ({
  versions: { [method]: methodVersions[method] },
})

/** Every result depends on the data. */
export function dataProvenance(project: OpenProject, ...others: (Part | false)[]): Provenance {
  const { sha256, reading } = project.source
  const study = project.studyOrNull()
  const parts: Part[] = [
    { settings: { source: fingerprint(sha256, reading) } },
    settings(project, ...dataSetupSchema.keyof().options),
    ...others.filter((part) => part !== false),
  ]
  return {
    settings: Object.fromEntries(parts.flatMap((part) => Object.entries(part.settings ?? {}))),
    variables: study && fingerprint(study.all.variables),
    versions: Object.fromEntries(parts.flatMap((part) => Object.entries(part.versions ?? {}))),
  }
}

/** How a note is worded changes no result. */
const bindingOf = ({ binding }: StoredWrapping) => ({ ...binding, notes: [] })

function learnerPart({ setup: { learner, monotone }, store }: OpenProject): Part {
  if (learner !== 'wrapped')
    return { settings: { learner, monotone }, versions: { learner: learnerNamed(learner).version } }
  const stored = store.get(wrappingDocument)
  return { settings: { learner, pipeline: stored && fingerprint([stored.kept, bindingOf(stored)]) } }
}

/** The wrapped model, or else the learner that is fitted in its place. */
function modelPart(project: OpenProject): Part[] {
  const stored = project.store.get(wrappingDocument)
  if (!stored) return [{ settings: { model: null } }, learnerPart(project)]
  const body = stored.kept.format === 'command' ? commandFingerprint(stored.kept.command) : stored.kept
  const readsTexts = stored.binding.inputs.some(
    ({ takes, levels, indicates }) => takes !== 'number' || levels || indicates !== undefined,
  )
  return [
    { settings: { model: fingerprint(body, bindingOf(stored)) } },
    readsTexts ? version('writtenCells') : {},
  ]
}

const refits = (project: OpenProject): Part[] => [learnerPart(project), settings(project, 'folds')]

function estimates(project: OpenProject): Part[] {
  const record = estimatorCatalog[project.setup.estimator]
  const own = { ...settings(project, 'estimator'), versions: { estimator: record.version } }
  return record.refits ? [own, ...refits(project)] : [own]
}

const shapleyEffects = (project: OpenProject): Part =>
  project.setup.shapley === 'off' ? settings(project, 'shapley') : settings(project, 'shapley', 'budget')

export const rankingProvenance = (project: OpenProject): Provenance =>
  dataProvenance(
    project,
    ...estimates(project),
    shapleyEffects(project),
    settings(project, 'level'),
    version('verdicts'),
  )

export const interactionsProvenance = (project: OpenProject): Provenance =>
  dataProvenance(project, ...estimates(project), settings(project, 'level'))

/** It keeps predictions, so the level, the metric and the stop are applied each time that it is shown. */
export const selectionProvenance = (project: OpenProject): Provenance =>
  dataProvenance(
    project,
    ...estimates(project),
    ...refits(project),
    shapleyEffects(project),
    version('selection'),
  )

/** `kept` is the final choice, with any simpler learner; null while there is none. */
export const recheckProvenance = (project: OpenProject, kept: object | null): Provenance =>
  dataProvenance(
    project,
    selectionProvenance(project),
    settings(project, 'metric', 'cutoff', 'stop', 'tolerance', 'level'),
    { settings: { kept } },
  )

/** `final` is what tells one final model and its test from another. */
export const descriptionProvenance = (project: OpenProject, final: unknown): Provenance =>
  dataProvenance(
    project,
    selectionProvenance(project),
    settings(project, 'metric', 'cutoff', 'level'),
    { settings: { final: fingerprint(final) } },
    version('description'),
  )

export const isAlwaysCompared = (learner: LearnerName): boolean =>
  learner === 'auto' || members.some(({ name }) => name === learner)

export const learnerScoresProvenance = (project: OpenProject): Provenance =>
  dataProvenance(
    project,
    settings(project, 'monotone', 'folds', 'level'),
    { versions: { blend: learnerNamed('auto').version } },
    !isAlwaysCompared(project.setup.learner) && learnerPart(project),
  )

export const monotoneCostProvenance = (project: OpenProject): Provenance =>
  dataProvenance(project, ...refits(project), settings(project, 'level'))

export function modelUseProvenance(project: OpenProject): Provenance {
  const stored = project.store.get(wrappingDocument)
  return dataProvenance(
    project,
    ...modelPart(project),
    { settings: { inSample: stored && isInSample(stored) } },
    ...refits(project),
    project.setup.learner === 'wrapped' && { versions: { learner: standInLearner.version } },
    { versions: { estimator: estimatorCatalog.learner.version } },
    shapleyEffects(project),
    settings(project, 'level'),
  )
}

/** Only sampled values have intervals. */
export const rowShapleyProvenance = (project: OpenProject, { method }: RowShapley): Provenance =>
  dataProvenance(
    project,
    ...modelPart(project),
    version('rowShapley'),
    method === 'sampled' && settings(project, 'level'),
  )

/** While this stands, the rows of an explanation can be measured again. */
export const omegaProvenance = (project: OpenProject, { settings: own }: Explanation): Provenance =>
  dataProvenance(
    project,
    ...modelPart(project),
    version('omega'),
    project.setup.weight !== null && version('weightedOmega'),
    own.level === null && settings(project, 'level'),
  )

export const explanationProvenance = (project: OpenProject, explanation: Explanation): Provenance =>
  dataProvenance(
    project,
    omegaProvenance(project, explanation),
    explanation.ensemble !== null && version('explainer'),
  )
