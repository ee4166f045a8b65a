import type { Candidate, Forecast, Suggestion } from '../../src-shared/api/selection.ts'
import { WinnowError } from '../../src-shared/errors.ts'
import type { Run } from '../compute/run.ts'
import { without } from '../compute/without.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { planShapley } from '../importance/plan.ts'
import { shapleyEffects } from '../importance/shapley.ts'
import { lossesWithout, totalIndices } from '../importance/sobol.ts'
import type { Move, Strategy } from './path.ts'
import type { Race } from './race.ts'
import { whyChosen, whyScreened, whyWeakest } from './reasons.ts'
import { needsScreening, relianceOn, roundSize } from './screening.ts'
import { variablesNamed, type Selector } from './selector.ts'
import { sampleShapleyOf, shapleyForecastFor } from './shapley-forecast.ts'

/** All that decides the next step from a set of columns. */
export interface Guide extends Strategy {
  selector: Selector
  pinned: string[]
  /** The importance of each of the dataset's variables, for the `cxplain` ordering. */
  ranking: number[] | null
  /** False where only the chosen set is wanted, as in a resample. */
  forecasts: boolean
}

/** Refuses at once what would otherwise fail after the first fits. */
export function checkGuide({ selector, ordering }: Pick<Guide, 'selector' | 'ordering'>): void {
  if (selector.method.shapley === 'exact') planShapley(selector.estimator, selector.data.variables.length)
  if (ordering === 'shapley' && selector.method.shapley === 'off') {
    throw new WinnowError(
      'bad-setup',
      'Columns cannot be ordered by Shapley effects while those are off: turn them on (--shapley auto), or order by Sobol.',
    )
  }
}

type Entry = Candidate & { variable: number }

/** Ties go by name and not by the file's order; the later name goes first, so that `a` outlasts `a_copy`. */
function entriesFor({ selector: { data }, pinned, ranking }: Guide, kept: string[]): Entry[] {
  return inNameOrder(data, variablesNamed(data, kept))
    .reverse()
    .map((variable) => {
      const { name } = data.variables[variable]
      const cxplain = ranking?.[variable] ?? null
      return { variable, name, pinned: pinned.includes(name), sobol: null, shapley: null, cxplain }
    })
}

const variablesOf = (entries: Entry[]) => entries.map(({ variable }) => variable)
const candidatesOf = (entries: Entry[]): Candidate[] =>
  entries.map(({ name, pinned, sobol, shapley, cxplain }) => ({ name, pinned, sobol, shapley, cxplain }))
const forecastOf = ({ sobol, shapley }: Candidate): Forecast => ({
  ...(sobol && { sobol: sobol.value }),
  ...(shapley && { shapley: shapley.value }),
})

async function forecastTogether({ selector, forecasts }: Guide, entries: Entry[], going: Entry[], run: Run) {
  if (!forecasts) return {}
  const [loss] = await lossesWithout(selector.estimator, variablesOf(entries), [variablesOf(going)], run)
  return { sobol: loss.value }
}

async function suggestRound(guide: Guide, entries: Entry[], run: Run): Promise<Suggestion> {
  const reliance =
    guide.ordering === 'cxplain'
      ? entries.map(({ cxplain }) => ({ loss: cxplain ?? 0, isClear: false }))
      : await relianceOn(guide.selector, variablesOf(entries), run)
  const ranked = entries
    .map((entry, place) => ({ ...entry, ...reliance[place] }))
    .sort((a, b) => Number(a.isClear) - Number(b.isClear) || a.loss - b.loss)
  const choices = ranked.filter(({ pinned }) => !pinned)
  const going = choices.slice(0, roundSize(entries.length, choices.filter(({ isClear }) => !isClear).length))
  return {
    kind: 'screened',
    columns: going.map(({ name }) => name),
    predicted: await forecastTogether(guide, entries, going, run),
    shapleySampled: false,
    why: whyScreened(guide.ordering, going.length, entries.length),
    candidates: candidatesOf(ranked),
  }
}

/** Returns whether the effects were sampled. */
async function addShapleyEffects({ estimator }: Selector, entries: Entry[], run: Run): Promise<boolean> {
  const found = await shapleyEffects(estimator, variablesOf(entries), run)
  if (!found) {
    throw new WinnowError(
      'too-large',
      `Shapley effects on ${entries.length} columns of this table would take too long to be chosen automatically: ask for them (--shapley sampled), or order by Sobol.`,
    )
  }
  entries.forEach((entry, place) => (entry.shapley = found.effects[place]))
  return found.kind === 'sampled'
}

/** Fills in what the ordering did not need. Returns whether a Shapley effect was sampled for it. */
async function completeForecast(guide: Guide, entries: Entry[], chosen: Entry, run: Run): Promise<boolean> {
  const { selector, ordering } = guide
  const { estimator } = selector
  const variables = variablesOf(entries)
  chosen.sobol ??= (await lossesWithout(estimator, variables, [[chosen.variable]], run))[0]
  if (chosen.shapley) return false
  const wanted = ordering === 'shapley' ? 'all' : shapleyForecastFor(selector, variables.length)
  if (wanted === 'all') return addShapleyEffects(selector, entries, run)
  if (wanted === 'chosen') chosen.shapley = await sampleShapleyOf(estimator, variables, chosen.variable, run)
  return wanted === 'chosen'
}

async function addTotals(guide: Guide, entries: Entry[], run: Run, race?: Race): Promise<void> {
  const variables = variablesOf(entries)
  if (race) {
    const choices = variablesOf(entries.filter(({ pinned }) => !pinned))
    const totals = await race.totals(guide.selector, variables, choices, run)
    for (const entry of entries) entry.sobol = totals.get(entry.variable) ?? null
  } else {
    const { totals } = await totalIndices(guide.selector.estimator, variables, run)
    entries.forEach((entry, place) => (entry.sobol = totals[place]))
  }
}

/** `kept` must hold a column that can go. */
export async function suggest(guide: Guide, kept: string[], run: Run, race?: Race): Promise<Suggestion> {
  const { selector, ordering } = guide
  const entries = entriesFor(guide, kept)
  if (guide.screen && needsScreening(selector.data.variables.length, kept.length))
    return suggestRound(guide, entries, run)

  if (ordering === 'sobol') await addTotals(guide, entries, run, race)
  const orderedBySample = ordering === 'shapley' && (await addShapleyEffects(selector, entries, run))
  const importance = (entry: Entry) =>
    (ordering === 'cxplain' ? entry.cxplain : entry[ordering]?.value) ?? Number.MAX_VALUE
  const ranked = entries.toSorted((a, b) => importance(a) - importance(b))
  const choices = ranked.filter(({ pinned }) => !pinned)
  const [weakest] = choices
  const forecastBySample = guide.forecasts && (await completeForecast(guide, entries, weakest, run))
  return {
    kind: 'removed',
    columns: [weakest.name],
    predicted: forecastOf(weakest),
    shapleySampled: orderedBySample || forecastBySample,
    why: whyWeakest(ordering, weakest, choices.length),
    candidates: candidatesOf(ranked),
  }
}

export const accept = ({ kind, columns, predicted, shapleySampled, why }: Suggestion): Move => ({
  kind,
  removed: columns,
  returned: [],
  predicted,
  shapleySampled,
  suggested: true,
  why,
  note: null,
})

/** The removal of the analyst's own choice, with what is foretold for it. */
export async function chooseRemoval(
  guide: Guide,
  kept: string[],
  columns: string[],
  suggestion: Suggestion | null,
  run: Run,
): Promise<Move> {
  if (suggestion?.columns.length === columns.length && without(columns, suggestion.columns).length === 0)
    return accept(suggestion)
  const entries = entriesFor(guide, kept)
  const going = entries.filter(({ name }) => columns.includes(name))
  const isSingle = going.length === 1 && !needsScreening(guide.selector.data.variables.length, kept.length)
  const shapleySampled = isSingle && (await completeForecast(guide, entries, going[0], run))
  return {
    kind: 'removed',
    removed: columns,
    returned: [],
    predicted: isSingle ? forecastOf(going[0]) : await forecastTogether(guide, entries, going, run),
    shapleySampled,
    suggested: false,
    why: whyChosen(columns, suggestion?.columns ?? null),
    note: null,
  }
}
