import type { z } from 'zod'
import type { cxplainRoutes, ExplainedRow } from '../../../src-shared/api/cxplain.ts'
import type { ResultOf } from '../../../src-shared/api/index.ts'
import { badFile, badRequest } from '../../../src-shared/errors.ts'
import { range } from '../../compute/statistics.ts'
import { answersFor } from '../../cxplain/answers.ts'
import { summarise, votesOn, widestReliableSpread } from '../../cxplain/attribution.ts'
import { measuredFrom, measureEffects, type Ablation } from '../../cxplain/targets.ts'
import { textAt, wordsOf } from '../../cxplain/words.ts'
import { columnNamed } from '../../table/columns.ts'
import { exposureOf } from '../../../src-shared/scoring/lorenz.ts'
import { columnsOfTarget, type Target } from '../../table/dataset.ts'
import { makeTarget } from '../../table/features.ts'
import type { Table } from '../../table/table.ts'
import type { Context } from '../context.ts'
import { omegaProvenance } from '../dependencies.ts'
import { statusOf } from '../provenance.ts'
import { appliedIn, explainedTable, type Applied } from './applied.ts'
import { withMeasuring, type Measuring } from './measuring.ts'
import { asMeasured, loadExplainer, measuredDocument, requireSaved, type Saved } from './saved.ts'

type RowsRequest = z.output<(typeof cxplainRoutes)['cxplain.rows']['request']>

export async function explainRows(request: RowsRequest, context: Context): Promise<ResultOf<'cxplain.rows'>> {
  const { project, run } = context
  const saved = requireSaved(project)
  const { layout, level } = saved.explanation
  const applied = appliedIn(request, project)
  const table = applied?.table ?? (await explainedTable(context))
  const rows = range(Math.max(0, Math.min(request.count, table.rows - request.from))).map(
    (i) => request.from + i,
  )
  const measures =
    request.measure || !saved.explainer ? await measureRows(context, saved, applied, rows) : null
  const text = layout.kind === 'text' ? columnNamed(table, layout.column) : null
  const about = (row: number) => ({
    row,
    words: text && wordsOf(textAt(text, row)).map((word) => word.text),
    measured: null,
    predicted: null,
    ...measures?.get(row),
  })
  const explained: ExplainedRow[] = []
  if (saved.explainer) {
    for await (const { row, live, shares } of votesOn(
      loadExplainer(project.store, saved.explainer),
      table,
      rows,
      run,
    )) {
      const { value, low, high, spread } = summarise(shares, level, live)
      const ends = shares.length > 1 ? { low, high } : { low: null, high: null }
      explained.push({ ...about(row), value, ...ends, unreliable: spread > widestReliableSpread })
    }
  } else {
    for (const { measured, ...rest } of rows.map(about))
      if (measured)
        explained.push({ ...rest, measured, value: measured.omega, low: null, high: null, unreliable: false })
  }
  return { total: table.rows, rows: explained }
}

type Measures = Map<number, Pick<ExplainedRow, 'measured' | 'predicted'>>

/** Ω where a row has a prediction, and any label that it needs. An earlier version's model has only the rows that it kept. */
async function measureRows(
  context: Context,
  saved: Saved,
  applied: Applied | null,
  rows: number[],
): Promise<Measures> {
  const { project, run } = context
  const { stale, earlier } = statusOf(saved.provenance, omegaProvenance(project, saved.explanation))
  if (stale || (earlier && applied && !saved.explainer)) {
    const cause = stale ? 'data or the model' : 'method'
    throw badRequest(`The ${cause} has changed since this explanation was made: compute it again.`)
  }
  const measured = new Map(
    rows.map((row) => [
      row,
      applied || saved.explainer ? null : project.store.get(measuredDocument, String(row)),
    ]),
  )
  if (earlier) return new Map([...measured].map(([row, measured]) => [row, { measured, predicted: null }]))
  return withMeasuring(context, saved.explanation.settings, async (measuring) => {
    const ablation = applied ? ablationOf(applied, measuring, saved) : measuring.ablation
    const { model, table, labels } = ablation
    const wanted = rows.filter((row) => !measured.get(row) && !Number.isNaN(labels?.[row]))
    for (const [place, effects] of (await measureEffects(ablation, wanted, run)).entries())
      if (effects) measured.set(wanted[place], asMeasured(measuredFrom(effects)))
    const answers = await answersFor(model, table, rows, run.signal)
    return new Map(
      answers.map((answer, place) => {
        const predicted = answer && { value: answer.value, class: model.classes?.[answer.class ?? 0] ?? null }
        return [rows[place], { measured: measured.get(rows[place]) ?? null, predicted }]
      }),
    )
  })
}

function ablationOf(
  applied: Applied,
  { ablation, subject, data: { target } }: Measuring,
  { explainer }: Saved,
): Ablation {
  const { table } = applied
  const moved = { ...ablation, ...applied, masker: subject.maskerFor(table) }
  if (!ablation.labels) return moved
  const lacking = columnsOfTarget(target).find((own) => table.columns.every(({ name }) => name !== own))
  if (lacking === undefined) return { ...moved, ...labelsIn(table, target) }
  if (explainer) return { ...moved, labels: new Float64Array(table.rows).fill(NaN) }
  throw badFile(
    `Ω needs labels, and the file to explain has no column "${lacking}": add it, or use the cxplain method, which needs none.`,
  )
}

/** A row has a label only where the whole of its outcome is given. */
function labelsIn(table: Table, first: Target) {
  const target = makeTarget(table, first)
  const extras = [...Object.values(target.extras ?? {}), ...(target.parts ?? []).map(({ values }) => values)]
  const isWhole = (row: number) =>
    extras.every((values) => !Number.isNaN(values[row])) && exposureOf(target, row) > 0
  return { target, labels: target.values.map((value, row) => (isWhole(row) ? value : NaN)) }
}
