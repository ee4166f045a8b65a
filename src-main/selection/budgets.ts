import type { Decision } from '../../src-shared/api/selection.ts'
import { rankingMetric } from '../../src-shared/catalog/metrics.ts'
import type { Run } from '../compute/run.ts'
import { indexOfLargest, range } from '../compute/statistics.ts'
import { without } from '../compute/without.ts'
import { Archive } from '../evaluation/archive.ts'
import { predicts } from '../evaluation/comparison.ts'
import { namesOf, variablesNamed } from '../evaluation/cross-validation.ts'
import { inNameOrder } from '../importance/estimator.ts'
import { subsetValues } from '../importance/sobol.ts'
import type { Subset } from '../learners/learner.ts'
import { frontier, totalCost } from './costs.ts'
import { isAtEnd } from './path.ts'
import { quietly } from './problem.ts'
import { Race } from './race.ts'
import { merit, noiseLevel } from './stop.ts'
import { suggest, type Search } from './suggest.ts'

const mostPaidEnumerated = 8

export interface BudgetChoices {
  /** The columns to choose from. */
  pool: string[]
  /** Sets to try beside those of the search. */
  known: string[][]
  /** It has earned its columns on the honest curve, and is taken as it is. */
  recommended: string[] | null
}

/**
 * The sets that no cheaper one beats, on the variance scale. With few paid columns every combination is tried. With
 * more, the search goes backwards by least loss for its cost, and forwards by most gain for its cost.
 */
async function searchByCost(
  { problem: { data, estimator }, costs, pinned }: Search,
  { pool, known }: BudgetChoices,
  run: Run,
): Promise<string[][]> {
  const names = namesOf(data)
  const costOf = (variable: number) => costs.get(names[variable]) ?? 0
  const variables = inNameOrder(data, variablesNamed(data, [...pool, ...pinned]))
  const paid = variables.filter((variable) => costOf(variable) > 0 && !pinned.includes(names[variable]))
  const given = without(variables, paid)
  const tried: { kept: string[]; value: number }[] = []
  async function evaluate(subsets: Subset[]): Promise<number[]> {
    const values = await subsetValues(estimator, subsets, run)
    subsets.forEach((subset, place) => {
      const kept = subset.toSorted((a, b) => a - b).map((variable) => names[variable])
      if (kept.length > 0) tried.push({ kept, value: values[place] })
    })
    return values
  }

  async function greedy(
    start: number[],
    change: (set: number[], variable: number) => number[],
  ): Promise<void> {
    let set = start
    let [value] = await evaluate([set])
    for (const open = [...paid]; open.length > 0;) {
      const values = await evaluate(open.map((variable) => change(set, variable)))
      const place = indexOfLargest(values.map((next, index) => (next - value) / costOf(open[index])))
      set = change(set, open.splice(place, 1)[0])
      value = values[place]
    }
  }

  await evaluate(known.map((set) => variablesNamed(data, set)))
  if (paid.length <= mostPaidEnumerated) {
    await evaluate(
      range(2 ** paid.length).map((mask) => [...given, ...paid.filter((_, bit) => mask & (1 << bit))]),
    )
  } else {
    await greedy(variables, (set, variable) => without(set, [variable]))
    await greedy(given, (set, variable) => [...set, variable])
  }
  return frontier(
    tried,
    ({ kept }) => totalCost(costs, kept),
    ({ value }) => value,
  ).map(({ kept }) => kept)
}

/** A stricter level would give up real columns in a table of some hundred rows. */
const oneStandardError = 0.68

/** The deciding metric gets a say too, since skill sees little of a rare class. */
const beatsBeyondNoise = (archive: Archive, { metric, level }: Decision, set: string[], other: string[]) =>
  archive.gain(set, oneStandardError, other).low > 0 ||
  archive.loss(rankingMetric(metric), set, other, noiseLevel(level)).low > 0

/** Removes free columns, the weakest first, until that would lose more than noise. */
async function withoutIdle(search: Search, decision: Decision, set: string[], run: Run): Promise<string[]> {
  const { problem, costs } = search
  const pinned = set.filter((name) => costs.get(name) || search.pinned.includes(name))
  const among = { ...search, pinned, ordering: 'sobol' as const, screen: false, forecasts: false }
  const archive = new Archive(problem.data, decision.cutoff)
  const race = new Race()
  let [kept, best] = [set, set]
  while (!isAtEnd(kept, pinned)) {
    const smaller = without(kept, (await suggest(among, kept, run, race)).columns)
    await archive.evaluate(problem, [[], best, smaller], run)
    if (beatsBeyondNoise(archive, decision, best, smaller)) break
    kept = smaller
    if (archive.skill(kept) > archive.skill(best)) best = kept
  }
  return kept
}

/** Cheapest first. Each set predicts, and beats the one before by more than noise. Their scores are left in `archive`. */
export async function bestSetsByCost(
  search: Search,
  archive: Archive,
  decision: Decision,
  choices: BudgetChoices,
  run: Run,
): Promise<string[][]> {
  const { recommended } = choices
  const found = await searchByCost(search, choices, run)
  const sets = recommended ? [recommended] : []
  for (const [done, set] of found.entries()) {
    run.progress({ stage: 'Removing idle columns', done, total: found.length })
    sets.push(await withoutIdle(search, decision, set, quietly(run)))
  }
  await archive.evaluate(search.problem, sets, run, 'Scoring the best sets')
  const useful = sets.filter((set) =>
    predicts(archive.gain(set, decision.level), () => archive.ordersRows(set)),
  )
  const listed: string[][] = []
  for (const set of frontier(
    useful,
    (set) => totalCost(search.costs, set),
    (set) => merit(archive, decision, set),
  )) {
    const cheaper = listed.at(-1)
    if (!cheaper || set === recommended || beatsBeyondNoise(archive, decision, set, cheaper)) listed.push(set)
  }
  return listed
}
