import { learnerLabels } from '../../../src-shared/labels.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { deriveSeed } from '../../compute/random.ts'
import { range } from '../../compute/statistics.ts'
import type { Model } from '../../models/model.ts'
import { boundModel, placesInTarget, reordered } from '../../models/wrapped/bound-model.ts'
import type { Dataset, Target } from '../../table/dataset.ts'
import type { Context } from '../context.ts'
import { bodyOf, isInSample, requireSameTarget, sourceOf, wrappingDocument } from './stored-wrapping.ts'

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
        repair.kind === 'merge-classes' && repair.column === target.name && repair.classes.includes(now)
          ? repair.into
          : now,
      name,
    )
  return placesInTarget(own?.map(merged) ?? null, target)
}

export function alignedToTarget(model: Model, target: Target, setup: Setup): Model {
  const places = classPlaces(model.classes, target, setup)
  return places && target.classes ? reordered(model, target.classes, places) : model
}

export async function wrappedModel({ project, run, settingsFolder }: Context): Promise<CurrentModel | null> {
  const stored = project.store.get(wrappingDocument)
  if (!stored) return null
  requireSameTarget(stored, project.setup)
  const own = boundModel(sourceOf(bodyOf(project.store, stored, settingsFolder), run.pool), stored.binding)
  const model = alignedToTarget(own, project.study().all.target, project.setup)
  return { model, name: stored.name, wrapped: true, inSample: isInSample(stored) }
}

/** The wrapped model, or else the setup's learner fitted to `fitOn`: by default the rows that are not sealed. */
export async function currentModel(context: Context, fitOn?: Dataset): Promise<CurrentModel> {
  const wrapped = await wrappedModel(context)
  if (wrapped) return wrapped
  const { project, run } = context
  const data = fitOn ?? project.study().working
  const learner = project.learner()
  const model = await learner.fit(
    data,
    range(data.players.length),
    deriveSeed(project.setup.seed, 'current model'),
    run,
  )
  return { model, name: learnerLabels[learner.name], wrapped: false, inSample: true }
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
