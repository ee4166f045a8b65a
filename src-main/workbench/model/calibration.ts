import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { indexOfLargest, range } from '../../compute/statistics.ts'
import type { Binding } from '../../models/binding.ts'
import { boundModel, givesMargins } from '../../models/bound-model.ts'
import { calibrate, calibratedLogits } from '../../models/margins.ts'
import type { ModelSource } from '../../models/source.ts'
import { cellText, columnNamed } from '../../table/columns.ts'
import { levelFinder } from '../../table/features.ts'
import type { Table } from '../../table/table.ts'
import { atMostRows } from '../../table/row-sample.ts'
import type { Context } from '../context.ts'
import { classPlaces } from './current-model.ts'
import { modelRows } from './rows.ts'

const mostRows = 10_000

/** Fits a model's margins to the rows that are not sealed. */
export async function calibrated(
  source: ModelSource,
  binding: Binding,
  table: Table,
  { project, run }: Context,
): Promise<Binding> {
  const study = project.studyOrNull()
  if (!givesMargins(binding) || !study) return binding
  const places = orRefusal(() => classPlaces(binding.classes, study.all.target, project.setup))
  if (!places || places instanceof WinnowError) return binding
  const { tableRows, target } = atMostRows(study.working, mostRows, study.setup.seed)
  const model = boundModel(source, binding)
  const { values } = await model.predict(modelRows(model, table, tableRows), run.signal)
  const rowOf = (all: Float64Array, row: number) =>
    all.subarray(row * places.length, (row + 1) * places.length)
  // Where the target merges some of the model's classes, the file still tells them apart.
  const isMerged = new Set(places).size < places.length
  const [original, findOwn] = [columnNamed(project.table, target.name), levelFinder(binding.classes ?? [])]
  const labels = Array.from(tableRows, (tableRow, row) =>
    isMerged ? findOwn(cellText(original, tableRow) ?? '') : places.indexOf(target.values[row]),
  )
  const rows = range(tableRows.length).filter(
    (row) => labels[row] >= 0 && rowOf(values, row).every(Number.isFinite),
  )
  if (rows.length === 0) return binding
  const margins = Float64Array.from(rows.flatMap((row) => [...rowOf(values, row)]))
  const calibration = calibrate(
    margins,
    rows.map((row) => labels[row]),
    places.length,
  )
  const logits = calibratedLogits(calibration, margins)
  const moved = rows.filter(
    (_, at) => indexOfLargest(rowOf(margins, at)) !== indexOfLargest(rowOf(logits, at)),
  ).length
  const note = `The model gives margins, not probabilities, so they are calibrated on ${countOf(rows.length, 'row')} (Platt scaling).`
  const change = moved > 0 ? ` In ${moved} of them the likeliest class is then not the model's own.` : ''
  return { ...binding, calibration, notes: [...binding.notes, note + change] }
}
