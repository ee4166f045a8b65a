import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { requireTask } from '../../../src-shared/catalog/targets.ts'
import { badModel } from '../../../src-shared/errors.ts'
import { taskSchema, type Setup } from '../../../src-shared/setup.ts'
import { deriveSeed } from '../../compute/random.ts'
import { range } from '../../compute/statistics.ts'
import type { Model } from '../../models/model.ts'
import { boundModel, givesMargins, placesInTarget, reordered } from '../../models/bound-model.ts'
import type { Dataset, Target } from '../../table/dataset.ts'
import { levelFinder } from '../../table/features.ts'
import type { Context } from '../context.ts'
import {
  bodyOf,
  isInSample,
  requireSameTarget,
  sourceOf,
  wrappingDocument,
  type StoredWrapping,
} from './stored-wrapping.ts'

/** Whoever asks for one closes its `model`. */
export interface CurrentModel {
  /** Its classes are the target's, in the target's order. */
  model: Model
  name: string
  wrapped: boolean
  /** Whether it may have been trained on the project's rows. */
  inSample: boolean
}

/** For each of a model's classes its place among the target's, once classes are merged as the repairs say. */
export function classPlaces(
  own: string[] | null,
  target: Pick<Target, 'name' | 'classes'>,
  { repairs }: Setup,
): number[] | null {
  const merged = (name: string) =>
    repairs.reduce(
      (now, repair) =>
        repair.kind === 'merge-classes' &&
        repair.column === target.name &&
        levelFinder(repair.classes)(now) >= 0
          ? repair.into
          : now,
      name,
    )
  const classes = target.classes ?? []
  const find = levelFinder(classes)
  const areTargets = (names: string[]) =>
    names.length === classes.length &&
    new Set(names.map(find).filter((place) => place >= 0)).size === names.length
  // After 1,2,3=0 and 4,5=1, the "1" of a model that was trained on the merged classes is not the old "1".
  const isMergedAlready = own !== null && areTargets(own) && !areTargets(own.map(merged))
  return placesInTarget(isMergedAlready ? own : (own?.map(merged) ?? null), target)
}

export function alignedToTarget(model: Model, target: Target, setup: Setup): Model {
  // Nothing says on which scale another program's hazard is, or which of its outputs is which target.
  const tasks = taskSchema.options.filter((task) => task !== 'survival' && task !== 'several')
  requireTask({ label: 'A wrapped model', tasks }, target)
  const places = classPlaces(model.classes, target, setup)
  return places && target.classes ? reordered(model, target.classes, places) : model
}

/** With its own classes, in its own order. The caller closes it. */
export const openWrapped = ({ project, run, settingsFolder }: Context, stored: StoredWrapping): Model =>
  boundModel(sourceOf(bodyOf(project.store, stored, settingsFolder), run.pool), stored.binding)

export async function wrappedModel(context: Context): Promise<CurrentModel | null> {
  const { project } = context
  const stored = project.store.get(wrappingDocument)
  if (!stored) return null
  requireSameTarget(stored, project.setup)
  if (givesMargins(stored.binding))
    throw badModel(
      `${stored.name} gives margins that have not been calibrated on this target: wrap or score it again.`,
    )
  const model = alignedToTarget(openWrapped(context, stored), project.study().all.target, project.setup)
  return { model, name: stored.name, wrapped: true, inSample: isInSample(stored) }
}

/** The wrapped model, or else the setup's learner fitted to `fitOn`: by default the rows that are not sealed. */
export async function currentModel(context: Context, fitOn?: Dataset): Promise<CurrentModel> {
  return (await wrappedModel(context)) ?? fittedLearner(context, fitOn ?? context.project.study().working)
}

export async function fittedLearner({ project, run }: Context, data: Dataset): Promise<CurrentModel> {
  const learner = project.learner()
  const model = await learner.fit(
    data,
    range(data.variables.length),
    deriveSeed(project.setup.seed, 'current model'),
    run,
  )
  return { model, name: learnerCatalog[learner.name].label, wrapped: false, inSample: true }
}

/** Runs `use` and closes the model. */
export async function withModel<Result>(
  opened: Promise<CurrentModel>,
  use: (current: CurrentModel) => Promise<Result>,
): Promise<Result> {
  const current = await opened
  try {
    return await use(current)
  } finally {
    await current.model.close()
  }
}
