import { badModel, badRequest, tooLarge } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { describeAllSubsets } from '../../../src-shared/present/importance.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { createRandom, deriveSeed } from '../../compute/random.ts'
import type { Run } from '../../compute/run.ts'
import { mean, range } from '../../compute/statistics.ts'
import type { Model } from '../../models/model.ts'
import { cellText, columnNamed, hasLevels, takeTableRows } from '../../table/columns.ts'
import type { Column, Table } from '../../table/table.ts'
import { exactMixes, shapleyOfSubsets } from './exact.ts'
import { predictMixes, predictOutput, type Game, type Mix } from './mixed-rows.ts'
import { sampledMixes } from './sampled.ts'

export interface RowShapleyRequest {
  model: Model
  /** The columns of each variable. Together they are the model's inputs. */
  variables: string[][]
  rows: Table
  background: Table
  output: number
  method: 'auto' | 'exact' | 'sampled'
  level: number
  seed: number
}

export interface RowValues {
  prediction: number
  values: Float64Array
  /** Half-widths of the intervals of sampled values. */
  margins: Float64Array | null
}

export interface RowShapleyResult {
  method: 'exact' | 'sampled'
  base: number
  /** Those for which the model gives a prediction. */
  backgroundRows: number
  /** Null for a row that the model gives no prediction for. */
  rows: (RowValues | null)[]
}

// Budgets count predictions for one explained row, never seconds.
const exactBudget = 2 ** 19
const sampledBudget = 2 ** 15
const mostExactVariables = 20
const meansPerTask = 2 ** 18
const mostRowsPerTask = 16

function chooseMethod(
  asked: RowShapleyRequest['method'],
  variables: number,
  background: number,
): RowShapleyResult['method'] {
  if (asked === 'auto') return 2 ** variables * background <= exactBudget ? 'exact' : 'sampled'
  if (asked === 'sampled' || variables <= mostExactVariables) return asked
  throw tooLarge(
    message`Exact Shapley values on ${countOf(variables, 'column')} would predict ${describeAllSubsets(variables)} subsets for each background row, which is too many: choose sampled values[ (${remedy('set-shapley', { value: 'sampled' })})], which come with intervals.`,
  )
}

/** One column from two files, which may spell or type it differently. */
function stacked(top: Column, topRows: number, bottom: Column, bottomRows: number): Column {
  const { name } = top
  if (!hasLevels(top) && !hasLevels(bottom)) {
    const values = new Float64Array(topRows + bottomRows)
    values.set(top.values)
    values.set(bottom.values, topRows)
    return { kind: bottom.kind, name, values }
  }
  const texts = [
    ...range(topRows).map((row) => cellText(top, row)),
    ...range(bottomRows).map((row) => cellText(bottom, row)),
  ]
  const levels = [...new Set(texts)].filter((text) => text !== null)
  const codes = new Map<string | null, number>(levels.map((level, code) => [level, code]))
  return { kind: 'category', name, levels, codes: Int32Array.from(texts, (text) => codes.get(text) ?? -1) }
}

function gameOf({ model, variables, rows, background, output }: RowShapleyRequest): Game {
  const columns = variables.flat().map((name) => {
    const column = columnNamed(background, name)
    if (hasLevels(column) && column.images)
      throw badRequest(
        'Shapley values are for columns, and this model reads whole images: explain it with CXPlain.',
      )
    return stacked(
      columnNamed(rows, name, 'in the rows to explain, and the model needs it'),
      rows.rows,
      column,
      background.rows,
    )
  })
  let next = 0
  return {
    model,
    output,
    table: { rows: rows.rows + background.rows, columns },
    variables: variables.map((own) => own.map(() => next++)),
  }
}

/** Takes the rows that the model's short cut can do, and returns the others. It must reproduce the model's predictions. */
async function bySubsetMeans(
  game: Game,
  request: RowShapleyRequest,
  rows: number[],
  references: number[],
  predictions: Float64Array,
  run: Run,
  finish: (row: number, values: Float64Array) => void,
): Promise<number[]> {
  const subsets = 2 ** game.variables.length
  const background = takeTableRows(game.table, references)
  const base = mean(references.map((row) => predictions[row]))
  const agrees = (mine: number, model: number) =>
    Math.abs(mine - model) <= 1e-5 * Math.max(1, Math.abs(model), Math.abs(base))
  const size = Math.min(mostRowsPerTask, Math.ceil(meansPerTask / subsets))
  const done = new Set<number>()
  let next = 0
  async function work(): Promise<void> {
    while (next < rows.length) {
      const chunk = rows.slice(next, (next += size))
      const asked = {
        rows: takeTableRows(game.table, chunk),
        background,
        variables: request.variables,
        outputs: [game.output],
      }
      const all = await game.model.subsetMeans?.(asked, run.signal)
      if (!all) return
      chunk.forEach((row, place) => {
        const means = all.subarray(place * subsets, (place + 1) * subsets)
        if (!agrees(means[0], base) || !agrees(means[subsets - 1], predictions[row])) return
        done.add(row)
        finish(row, shapleyOfSubsets(means, game.variables.length))
      })
    }
  }
  await Promise.all(Array.from({ length: run.pool.size + 1 }, work))
  return rows.filter((row) => !done.has(row))
}

/**
 * Shapley values of single predictions. A subset's value is the mean prediction over the background rows with the
 * subset's cells taken from the explained row, which is shap's `Independent` masker.
 */
export async function rowShapley(request: RowShapleyRequest, run: Run): Promise<RowShapleyResult> {
  const { model, level, seed } = request
  const variables = request.variables.length
  const method = chooseMethod(request.method, variables, request.background.rows)
  const game = gameOf(request)
  const predictions = await predictOutput(game, game.table, run.signal)
  const predicted = range(game.table.rows).filter((row) => Number.isFinite(predictions[row]))
  const explained = predicted.filter((row) => row < request.rows.rows)
  const references = predicted.slice(explained.length)
  if (references.length === 0)
    throw badModel(
      'The model gives no prediction for any background row, perhaps for their gaps: choose other rows.',
    )

  // A row's key and random orders follow its cells, so its values do not depend on which other rows are explained.
  const textsOf = (row: number) => game.table.columns.map((column) => cellText(column, row))
  const shared = fingerprint(
    'row-shapley',
    model.fingerprint,
    request.variables,
    request.output,
    method,
    level,
    seed,
    references.map(textsOf),
  )
  const keys = new Map(explained.map((row) => [row, fingerprint(shared, textsOf(row))]))
  const rows = Array<RowValues | null>(request.rows.rows).fill(null)
  let done = 0
  function keep(row: number, found: Float64Array): void {
    rows[row] = {
      prediction: predictions[row],
      values: found.subarray(0, variables),
      margins: method === 'sampled' ? found.subarray(variables) : null,
    }
    run.progress({ stage: 'Rows explained', done: ++done, total: explained.length })
  }
  function finish(row: number, found: Float64Array): void {
    if (!found.every(Number.isFinite))
      throw badModel(
        'The model gives no prediction for some mixes of a row with the background, so it has no Shapley values there: choose other rows.',
      )
    run.cache.set(keys.get(row) as string, found)
    keep(row, found)
  }

  let waiting = explained.filter((row) => {
    const cached = run.cache.get(keys.get(row) as string)
    if (cached) keep(row, cached)
    return !cached
  })
  if (method === 'exact')
    waiting = await bySubsetMeans(game, request, waiting, references, predictions, run, finish)
  const orders = Math.max(2, Math.floor(sampledBudget / (2 * variables * references.length)))
  function* mixes(): Generator<Mix> {
    for (const row of waiting) {
      const random = createRandom(deriveSeed(seed, 'row-shapley', fingerprint(textsOf(row))))
      if (method === 'exact') yield* exactMixes(game, row, references, (found) => finish(row, found))
      else
        yield* sampledMixes(game, row, references, { orders, level, random }, (found) => finish(row, found))
    }
  }
  if (waiting.length > 0) await predictMixes(game, mixes(), run.signal)
  return {
    method,
    base: mean(references.map((row) => predictions[row])),
    backgroundRows: references.length,
    rows,
  }
}
