import {
  candidateSchema,
  type Candidate,
  type Forecast,
  type Suggestion,
} from '../../src-shared/api/selection.ts'
import { badSetup, tooLarge } from '../../src-shared/errors.ts'
import { message, remedy } from '../../src-shared/message.ts'
import type { Run } from '../compute/run.ts'
import { without } from '../compute/without.ts'
import { variablesNamed } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { planShapley } from '../importance/plan.ts'
import { shapleyEffects } from '../importance/shapley.ts'
import { lossesWithout, totalIndices } from '../importance/sobol.ts'
import { everyRow } from '../table/splits.ts'
import type { Dataset } from '../table/dataset.ts'
import {
  fitByFold,
  hasFittedTotals,
  sayOfTrees,
  totalOf,
  usesFittedTotals,
  weakestFirst,
} from './fitted-totals.ts'
import type { Move, Strategy, Terms } from './path.ts'
import type { SelectionProblem } from './problem.ts'
import type { Race } from './race.ts'
import { ladderStep, needsScreening, relianceOn, roundSize } from './screening.ts'
import { sampleShapleyOf, shapleyForecastFor } from './shapley-forecast.ts'
import { cheaperCopy, dearerFirst } from './ties.ts'

/** All that decides the next step from a set of columns. */
export interface Search extends Strategy, Terms {
  problem: SelectionProblem
  /** The importance of each of the dataset's variables, for the `cxplain` ordering. */
  ranking: number[] | null
  /** Makes that ranking again from some of the rows alone. */
  rankOn?: (data: Dataset, run: Run) => Promise<number[]>
  /** False where only the chosen set is wanted, as in a resample. */
  forecasts: boolean
}

/** Refuses at once what would otherwise fail after the first fits. */
export function checkSearch({ problem, ordering }: Pick<Search, 'problem' | 'ordering'>): void {
  if (problem.method.shapley === 'exact') planShapley(problem.estimator, problem.data.variables.length)
  if (ordering === 'shapley' && problem.method.shapley === 'off') {
    throw badSetup(
      message`Columns cannot be ordered by Shapley effects while those are off: turn them on[ (${remedy('set-shapley', { value: 'auto' })})], or order by Sobol.`,
    )
  }
}

export const goesInRounds = ({ screen, problem }: Search, left: number): boolean =>
  screen && needsScreening(problem.data.variables.length, left)

/** Whether one fit ranks so many columns. */
export const ordersFromFit = (search: Search, left: number): boolean =>
  goesInRounds(search, left)
    ? search.ordering !== 'cxplain' && hasFittedTotals(search.problem)
    : search.ordering === 'sobol' && usesFittedTotals(search.problem)

export type Proposal = Omit<Suggestion, 'why'>

type Entry = Candidate & { variable: number }

/** Ties of equal cost go by name, and not by the file's order; the later name goes first, so that `a` outlasts `a_copy`. */
function entriesFor({ problem: { data }, pinned, ranking }: Search, kept: string[]): Entry[] {
  return inNameOrder(data, variablesNamed(data, kept))
    .reverse()
    .map((variable) => {
      const { name } = data.variables[variable]
      const cxplain = ranking?.[variable] ?? null
      return { variable, name, pinned: pinned.includes(name), sobol: null, shapley: null, cxplain }
    })
}

const variablesOf = (entries: Entry[]) => entries.map(({ variable }) => variable)
const candidatesOf = (entries: Entry[]): Candidate[] => entries.map((entry) => candidateSchema.parse(entry))
const forecastOf = ({ sobol, shapley }: Candidate): Forecast => ({
  ...(sobol && { sobol: sobol.value }),
  ...(shapley && { shapley: shapley.value }),
})

async function forecastTogether({ problem, forecasts }: Search, entries: Entry[], going: Entry[], run: Run) {
  if (!forecasts) return {}
  const [loss] = await lossesWithout(problem.estimator, variablesOf(entries), [variablesOf(going)], run)
  return { sobol: loss.value }
}

async function rankByFit(search: Search, entries: Entry[], run: Run): Promise<Entry[]> {
  const { problem } = search
  const whole = { ...problem, repeats: [{ folds: everyRow(problem.data), seed: problem.seed }] }
  run.progress({ stage: 'Ordering the columns', done: 0, total: 1 })
  const [[fit]] = await fitByFold(whole, [[entries.map(({ name }) => name)]], run)
  const entryOf = new Map(entries.map((entry) => [entry.name, entry]))
  const ranked = weakestFirst(fit, await sayOfTrees(problem, run))
  return dearerFirst(ranked, search, totalOf).map(({ name, parts }) =>
    Object.assign(entryOf.get(name) as Entry, { fitted: parts }),
  )
}

async function rankByReliance(search: Search, entries: Entry[], run: Run) {
  const reliance =
    search.ordering === 'cxplain'
      ? entries.map(({ cxplain }) => ({ loss: cxplain ?? 0, isClear: false }))
      : await relianceOn(search.problem, variablesOf(entries), run)
  const ranked = entries
    .map((entry, place) => ({ ...entry, ...reliance[place] }))
    .sort((a, b) => Number(a.isClear) - Number(b.isClear) || a.loss - b.loss)
  return {
    ranked: dearerFirst(ranked, search, ({ loss }) => loss),
    count: roundSize(entries.length, ranked.filter(({ pinned, isClear }) => !pinned && !isClear).length),
  }
}

async function suggestRound(search: Search, entries: Entry[], run: Run): Promise<Proposal> {
  const fromFit = ordersFromFit(search, entries.length)
  const { ranked, count } = fromFit
    ? { ranked: await rankByFit(search, entries, run), count: ladderStep(entries.length) }
    : await rankByReliance(search, entries, run)
  const going = ranked.filter(({ pinned }) => !pinned).slice(0, count)
  return {
    kind: 'screened',
    columns: going.map(({ name }) => name),
    predicted: await forecastTogether(search, entries, going, run),
    shapleySampled: false,
    reason: {
      code: 'screened',
      ordering: search.ordering,
      count: going.length,
      left: entries.length,
      fromFit,
    },
    candidates: candidatesOf(ranked),
  }
}

/** Returns whether the effects were sampled. */
async function addShapleyEffects(
  { estimator }: SelectionProblem,
  entries: Entry[],
  run: Run,
): Promise<boolean> {
  const found = await shapleyEffects(estimator, variablesOf(entries), run)
  if (!found) {
    throw tooLarge(
      message`Shapley effects on ${entries.length} columns of this table would take too long to be chosen automatically: ask for them[ (${remedy('set-shapley', { value: 'sampled' })})], or order by Sobol.`,
    )
  }
  entries.forEach((entry, place) => (entry.shapley = found.effects[place]))
  return found.kind === 'sampled'
}

/** Fills in what the ordering did not need. Returns whether a Shapley effect was sampled for it. */
async function completeForecast(search: Search, entries: Entry[], chosen: Entry, run: Run): Promise<boolean> {
  const { problem, ordering } = search
  const { estimator } = problem
  const variables = variablesOf(entries)
  chosen.sobol ??= (await lossesWithout(estimator, variables, [[chosen.variable]], run))[0]
  if (chosen.shapley) return false
  const wanted = ordering === 'shapley' ? 'all' : shapleyForecastFor(problem, variables.length)
  if (wanted === 'all') return addShapleyEffects(problem, entries, run)
  if (wanted === 'chosen') chosen.shapley = await sampleShapleyOf(estimator, variables, chosen.variable, run)
  return wanted === 'chosen'
}

async function addTotals(search: Search, entries: Entry[], run: Run, race?: Race): Promise<void> {
  const variables = variablesOf(entries)
  if (race) {
    const choices = variablesOf(entries.filter(({ pinned }) => !pinned))
    const totals = await race.totals(search.problem, variables, choices, run)
    for (const entry of entries) entry.sobol = totals.get(entry.variable) ?? null
  } else {
    const { totals } = await totalIndices(search.problem.estimator, variables, run)
    entries.forEach((entry, place) => (entry.sobol = totals[place]))
  }
}

/** `kept` must hold a column that can go. */
export async function suggest(search: Search, kept: string[], run: Run, race?: Race): Promise<Proposal> {
  const { problem, ordering } = search
  const entries = entriesFor(search, kept)
  if (goesInRounds(search, kept.length)) return suggestRound(search, entries, run)

  const fromFit = ordersFromFit(search, kept.length)
  if (ordering === 'sobol' && !fromFit) await addTotals(search, entries, run, race)
  const orderedBySample = ordering === 'shapley' && (await addShapleyEffects(problem, entries, run))
  const importance = (entry: Entry) =>
    (ordering === 'cxplain' ? entry.cxplain : entry[ordering]?.value) ?? Number.MAX_VALUE
  const ranked = fromFit
    ? await rankByFit(search, entries, run)
    : dearerFirst(
        entries.toSorted((a, b) => importance(a) - importance(b)),
        search,
        importance,
      )
  const choices = ranked.filter(({ pinned }) => !pinned)
  const [weakest] = choices
  const forecastBySample = search.forecasts && (await completeForecast(search, entries, weakest, run))
  return {
    kind: 'removed',
    columns: [weakest.name],
    predicted: forecastOf(weakest),
    shapleySampled: orderedBySample || forecastBySample,
    reason: {
      code: 'weakest',
      ordering,
      candidate: candidatesOf([weakest])[0],
      choices: choices.length,
      cheaperCopy: cheaperCopy(search, weakest.name, kept),
      ...(fromFit && { treeSay: await sayOfTrees(problem, run) }),
    },
    candidates: candidatesOf(ranked),
  }
}

export const accept = ({ kind, columns, predicted, shapleySampled, reason }: Proposal): Move => ({
  kind,
  removed: columns,
  returned: [],
  predicted,
  shapleySampled,
  suggested: true,
  reason,
  note: null,
})

/** The removal of the analyst's own choice, with its predicted loss. */
export async function chooseRemoval(
  search: Search,
  kept: string[],
  columns: string[],
  suggestion: Proposal | null,
  run: Run,
): Promise<Move> {
  if (suggestion?.columns.length === columns.length && without(columns, suggestion.columns).length === 0)
    return accept(suggestion)
  const entries = entriesFor(search, kept)
  const going = entries.filter(({ name }) => columns.includes(name))
  const isSingle = going.length === 1 && !needsScreening(search.problem.data.variables.length, kept.length)
  const shapleySampled = isSingle && (await completeForecast(search, entries, going[0], run))
  return {
    kind: 'removed',
    removed: columns,
    returned: [],
    predicted: isSingle ? forecastOf(going[0]) : await forecastTogether(search, entries, going, run),
    shapleySampled,
    suggested: false,
    reason: { code: 'chosen', columns, instead: suggestion?.columns ?? null },
    note: null,
  }
}
