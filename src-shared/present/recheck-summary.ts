import type { Bias, Drift, Recheck } from '../api/recheck.ts'
import { lossFormat, metricFormat, metricLabel } from '../catalog/metrics.ts'
import { countOf, formatError, formatEstimate, formatList } from '../format.ts'
import { isMaterial, isShownSmall, isVisibleGain } from '../margin.ts'
import type { JudgedLoss, LaterLosses } from '../selection-facts.ts'
import type { MetricName, Task } from '../setup.ts'
import { testWords } from './final-test.ts'
import { periodName } from './recheck.ts'

/** Fewer give intervals that mislead: one row has no spread at all. */
export const fewestScoredRows = 10

interface RecheckFacts extends Pick<
  Recheck,
  'test' | 'scores' | 'scoredRows' | 'bias' | 'overTime' | 'drift' | 'selection'
> {
  target: { name: string; task: Task }
  /** How many rows have a value of the target. Null where the file lacks its column. */
  labelledRows: number | null
  /** Of the first score. */
  losses: LaterLosses | undefined
  /** How many of the scored rows the first file has too. */
  knownRows: number
}

interface Finding {
  text: string
  fails?: boolean
}

function againstFirstTest(judged: JudgedLoss, first: string, metric: MetricName): string {
  const { low, high } = judged.loss
  if (low > 0) return `clearly worse than ${first}`
  if (isVisibleGain(judged, metric)) return `better than ${first}`
  return `within noise of ${first}${isShownSmall(judged) ? '' : `, though it may be worse by up to ${lossFormat(metric)(high)}`}`
}

function againstAllColumns(judged: JudgedLoss, metric: MetricName): string {
  const { low, high } = judged.loss
  if (isVisibleGain(judged, metric)) return 'The kept columns do better than all there'
  if (isShownSmall(judged)) return `The kept columns do ${low > 0 ? 'almost' : 'about'} as well as all there`
  return low > 0
    ? 'All columns do better there'
    : `All columns may do better there, by up to ${lossFormat(metric)(high)}`
}

function whyUnscored({ labelledRows, target: { name } }: RecheckFacts): string {
  if (labelledRows === null) return `The file has no column ${name}, so the choice is not scored.`
  if (labelledRows === 0)
    return `No row of the file has a usable value of ${name}, so the choice is not scored.`
  return labelledRows < fewestScoredRows
    ? `The file has too few values of ${name} to score the choice: ${labelledRows}, where it takes ${fewestScoredRows}.`
    : `The file’s values of ${name} vary too little to score the choice.`
}

function aboutScores(facts: RecheckFacts): Finding[] {
  const { test, scores, scoredRows, target, losses } = facts
  if (!losses) return [{ text: whyUnscored(facts) }]
  const [{ metric, sealed, kept }] = scores
  const { againstFirst, againstAll } = losses
  const format = metricFormat(metric)
  const before =
    sealed && againstFirst
      ? `, ${againstFirstTest(againstFirst, `the ${format(sealed.value)} of ${testWords[test].name}`, metric)}`
      : ''
  const own = {
    text: `${metricLabel(metric, target.task)} with the kept columns is ${formatEstimate(kept, format)} on ${countOf(scoredRows, 'row')} of this file${before}.`,
    fails: againstFirst !== null && isMaterial(againstFirst),
  }
  if (!againstAll) return [own]
  const text = `${againstAllColumns(againstAll, metric)}: the loss from using only the kept ones is ${formatEstimate(againstAll.loss, lossFormat(metric))}.`
  return [own, { text, fails: isMaterial(againstAll) }]
}

function aboutBias({ bias: all }: RecheckFacts): Finding[] {
  const figures = ({ name, predicted, actual, bias }: Bias) =>
    `the predicted ${name} is ${formatError(predicted)} and the actual ${formatError(actual)}, a bias of ${formatEstimate(bias, formatError)}`
  const clear = all.filter(({ isClear }) => isClear)
  if (clear.length > 0)
    return clear.map((one) => ({
      text: `The model predicts too ${one.bias.value > 0 ? 'high' : 'low'}: ${figures(one)}.`,
      fails: true,
    }))
  if (all.length === 0) return []
  return [{ text: `No bias is both clear and large${all.length === 1 ? `: ${figures(all[0])}` : ''}.` }]
}

function aboutTime({ overTime, target }: RecheckFacts): Finding[] {
  if (!overTime) return []
  const { metric, periods } = overTime
  const [first, last] = [periods[0], periods[periods.length - 1]]
  const differs = first.score.high < last.score.low || last.score.high < first.score.low
  const [from, to] = [first, last].map(
    (one) => `${metricFormat(metric)(one.score.value)} (${periodName(one)})`,
  )
  return [
    {
      text: `Over time, ${metricLabel(metric, target.task)} goes from ${from} to ${to}, which is ${differs ? 'beyond' : 'within'} noise.`,
    },
  ]
}

const named = (some: Drift[]) =>
  formatList(
    some.map(({ column }) => column),
    6,
  )

function aboutRole(role: Drift['role'], drift: Drift[]): Finding[] {
  const own = drift.filter((column) => column.role === role)
  const shifted = own.filter(({ shift }) => shift === 'moderate' || shift === 'large')
  const unclear = own.filter(({ shift }) => shift === 'unclear')
  if (shifted.length > 0) {
    const subject =
      role === 'target' ? `The target, ${named(shifted)},` : `Of the ${role} columns, ${named(shifted)}`
    const fails = role !== 'removed' && shifted.some(({ shift }) => shift === 'large')
    return [{ text: `${subject} ${shifted.length === 1 ? 'has' : 'have'} drifted.`, fails }]
  }
  if (own.length === 0 || role === 'target' || role === 'removed') return []
  return [
    {
      text:
        unclear.length > 0
          ? `There are too few rows to tell whether ${named(unclear)} ${unclear.length === 1 ? 'has' : 'have'} drifted.`
          : `No ${role} column shows clear drift.`,
    },
  ]
}

function aboutDrift({ drift }: RecheckFacts): Finding[] {
  const extended = drift.filter(({ role, newCategoryRows }) => role === 'kept' && newCategoryRows > 0)
  return [
    ...(['kept', 'target', 'protected', 'removed'] as const).flatMap((role) => aboutRole(role, drift)),
    ...(extended.length > 0
      ? [{ text: `There are new categories in ${named(extended)}, which the model reads as gaps.` }]
      : []),
  ]
}

function aboutSelection({ selection }: RecheckFacts): Finding[] {
  if (!selection) return []
  const { added, dropped } = selection
  const changes = [
    added.length > 0 && `also keep ${formatList(added, 6)}`,
    dropped.length > 0 && `do without ${formatList(dropped, 6)}`,
  ]
  return [
    {
      text: `On the new file the same settings ${changes.filter(Boolean).join(', and ') || 'keep the same columns'}.`,
    },
  ]
}

function aboutKnownRows({ knownRows, scoredRows }: RecheckFacts): Finding[] {
  if (knownRows === 0) return []
  const effect =
    scoredRows > 0 ? 'the model was fitted on those, so the scores are too good' : 'those cannot show drift'
  return [
    { text: `The first file has ${countOf(knownRows, 'row')} of this one, and ${effect}.`, fails: true },
  ]
}

export function summariseRecheck(facts: RecheckFacts): Pick<Recheck, 'summary' | 'failures'> {
  const parts = [aboutKnownRows, aboutScores, aboutBias, aboutTime, aboutDrift, aboutSelection]
  const findings = parts.flatMap((about) => about(facts))
  return {
    summary: findings.map(({ text }) => text),
    failures: findings.flatMap(({ text, fails }) => (fails ? text : [])),
  }
}
