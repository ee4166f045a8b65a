import type { z } from 'zod'
import type { cxplainRoutes, ExplainedRow, Measured } from '../../../src-shared/api/cxplain.ts'
import type { ResultOf } from '../../../src-shared/api/index.ts'
import { badFile, badRequest } from '../../../src-shared/errors.ts'
import { range } from '../../compute/statistics.ts'
import { summarise, votesOn, widestReliableSpread } from '../../cxplain/attribution.ts'
import { measuredFrom, measureEffects } from '../../cxplain/targets.ts'
import { textAt, wordsOf } from '../../cxplain/words.ts'
import { columnNamed } from '../../table/columns.ts'
import { exposureOf } from '../../../src-shared/scoring/lorenz.ts'
import { columnsOfTarget, type Target } from '../../table/dataset.ts'
import { makeTarget } from '../../table/features.ts'
import type { Table } from '../../table/table.ts'
import type { Context } from '../context.ts'
import { explainedTable, requireApplied, type Applied } from './applied.ts'
import { withMeasuring } from './measuring.ts'
import {
  asMeasured,
  explanationStatus,
  loadExplainer,
  measuredDocument,
  requireSaved,
  type Saved,
} from './saved.ts'

type RowsRequest = z.output<(typeof cxplainRoutes)['cxplain.rows']['request']>

export async function explainRows(request: RowsRequest, context: Context): Promise<ResultOf<'cxplain.rows'>> {
  const { project, run } = context
  const saved = requireSaved(project)
  const { layout, level } = saved.explanation
  const applied = request.source === 'applied' ? requireApplied(project) : null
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
    measured: measures?.get(row) ?? null,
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

/** Those of `rows` that have a label and a prediction. An earlier version's explanation has only those that it kept. */
async function measureRows(
  context: Context,
  saved: Saved,
  applied: Applied | null,
  rows: number[],
): Promise<Map<number, Measured | null>> {
  const { store } = context.project
  const { stale, earlier } = explanationStatus(context.project, saved)
  if (stale || (earlier && applied && !saved.explainer)) {
    const cause = stale ? 'data or the model' : 'method'
    throw badRequest(`The ${cause} has changed since this explanation was made: compute it again.`)
  }
  const measures = new Map(
    rows.map((row) => [row, applied ? null : store.get(measuredDocument, String(row))]),
  )
  if (earlier) return measures
  return withMeasuring(
    context,
    saved.explanation.settings,
    async ({ data: { target }, subject, ablation: own }) => {
      const lacking = columnsOfTarget(target).find((own) =>
        applied?.table.columns.every(({ name }) => name !== own),
      )
      if (lacking !== undefined) {
        throw badFile(
          `Ω needs labels, and the file to explain has no column "${lacking}": add it, or use the cxplain method, which needs none.`,
        )
      }
      const ablation = applied
        ? {
            ...own,
            ...applied,
            ...labelsIn(applied.table, target),
            masker: subject.maskerFor(applied.table),
          }
        : own
      const labelled = rows.filter((row) => !measures.get(row) && !Number.isNaN(ablation.labels[row]))
      for (const [place, effects] of (await measureEffects(ablation, labelled, context.run)).entries())
        if (effects) measures.set(labelled[place], asMeasured(measuredFrom(effects)))
      return measures
    },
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
