import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { sameColumns, setsAlong } from '../../../src-shared/choice.ts'
import { crossValidate } from '../../evaluation/cross-validation.ts'
import { fitColumns } from '../../final-model/final-model.ts'
import type { Learner } from '../../learners/learner.ts'
import { blendOf, type ModelParameters } from '../../learners/stored-model.ts'
import { curveAlong } from '../../selection/curve.ts'
import { arraysIn } from '../../store/arrays.ts'
import { pathOf, type FinalRecord } from '../selection/record.ts'
import type { Wizard } from '../selection/wizard.ts'

/** Where the path leads to the choice, each fold has its own columns, so that the errors are not flattered by it. */
async function predictOutOfFold(wizard: Wizard, learner: Learner, kept: string[]): Promise<Float64Array> {
  const { archive, record, branch, search, context } = wizard
  const path = pathOf(record, branch, branch.steps.length)
  const position = setsAlong(path).findLastIndex((set) => sameColumns(set, kept))
  const set = position < 0 ? kept : curveAlong(archive, path)[position]
  if (learner.name === record.learner) return archive.predictions(set)[0]
  const [predictions] = await crossValidate({ ...search.problem, learner }, [set], context.run)
  return predictions.subarray(0, archive.predictions([])[0].length)
}

/**
 * Fits the kept columns on every row, blended as the `tested` model was. What it returns stores the model, and gives its
 * part of the final record.
 */
export async function refitOnEveryRow(
  wizard: Wizard,
  learner: Learner,
  kept: string[],
  tested?: ModelParameters,
): Promise<() => Pick<FinalRecord, 'models' | 'isRefitted' | 'outOfFold' | 'blend'>> {
  const { project, run } = wizard.context
  const { store, setup } = project
  run.progress({ stage: 'Fitting the final model on every row', done: 0, total: 1 })
  const { stored, close } = await fitColumns(
    { data: project.study().all, learner, seed: setup.seed },
    kept,
    run,
    { like: tested },
  )
  await close()
  const packed =
    stored && (await promisify(gzip)(JSON.stringify({ ...stored, repairs: setup.repairs }), { level: 1 }))
  const outOfFold = await predictOutOfFold(wizard, learner, kept)
  return () => ({
    models: packed && { full: null, reduced: store.putFile(packed) },
    isRefitted: true,
    outOfFold: arraysIn(store).put(outOfFold),
    blend: blendOf(stored),
  })
}
