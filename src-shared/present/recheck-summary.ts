import type { Recheck } from '../api/recheck.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'
import { countOf, formatEstimate, formatList } from '../format.ts'
import { isShownSmall } from '../margin.ts'
import type { JudgedLoss, LaterLosses } from '../selection-facts.ts'
import type { Task } from '../setup.ts'
import { testWords } from './final-test.ts'

interface RecheckFacts extends Pick<Recheck, 'test' | 'scores' | 'scoredRows' | 'drift' | 'selection'> {
  target: { name: string; task: Task }
  /** Of the first score. */
  losses: LaterLosses | undefined
  /** How many of the scored rows the first file has too. */
  knownRows: number
}

type Format = (value: number) => string

function againstFirstTest(judged: JudgedLoss, first: string, format: Format): string {
  const { low, high } = judged.loss
  if (low > 0) return `clearly worse than ${first}`
  if (high < 0) return `better than ${first}`
  return `within noise of ${first}${isShownSmall(judged) ? '' : `, though it may be worse by up to ${format(high)}`}`
}

function againstAllColumns(judged: JudgedLoss, format: Format): string {
  const { low, high } = judged.loss
  if (high < 0) return 'The kept columns do better than all there'
  if (isShownSmall(judged)) return `The kept columns do ${low > 0 ? 'almost' : 'about'} as well as all there`
  return low > 0 ? 'All columns do better there' : `All columns may do better there, by up to ${format(high)}`
}

function aboutScores({ test, scores, scoredRows, target, losses }: RecheckFacts): string[] {
  if (!losses) return [`The file has too few values of ${target.name} to score the choice.`]
  const [{ metric, sealed, kept }] = scores
  const { againstFirst, againstAll } = losses
  const format = metricFormat(metric)
  const before =
    sealed && againstFirst
      ? `, ${againstFirstTest(againstFirst, `the ${format(sealed.value)} of ${testWords[test].name}`, format)}`
      : ''
  return [
    `${metricLabel(metric, target.task)} with the kept columns is ${formatEstimate(kept, format)} on ${countOf(scoredRows, 'row')} of this file${before}.`,
    ...(againstAll
      ? [
          `${againstAllColumns(againstAll, format)}: the loss from using only the kept ones is ${formatEstimate(againstAll.loss, format)}.`,
        ]
      : []),
  ]
}

function aboutDrift({ drift }: RecheckFacts): string[] {
  const named = (some: RecheckFacts['drift']) =>
    formatList(
      some.map(({ column }) => column),
      6,
    )
  const shifted = drift.filter(({ shift }) => shift !== 'none')
  const [kept, target, removed] = (['kept', 'target', 'removed'] as const).map((role) =>
    shifted.filter((column) => column.role === role),
  )
  const extended = drift.filter(({ role, newCategoryRows }) => role === 'kept' && newCategoryRows > 0)
  return [
    kept.length > 0
      ? `Of the kept columns, ${named(kept)} ${kept.length === 1 ? 'has' : 'have'} drifted.`
      : 'No kept column shows clear drift.',
    target.length > 0 && `The target, ${named(target)}, has drifted.`,
    removed.length > 0 &&
      `Of the removed columns, ${named(removed)} ${removed.length === 1 ? 'has' : 'have'} drifted.`,
    extended.length > 0 && `There are new categories in ${named(extended)}, which the model reads as gaps.`,
  ].filter((sentence) => sentence !== false)
}

function aboutSelection({ selection }: RecheckFacts): string[] {
  if (!selection) return []
  const { added, dropped } = selection
  const changes = [
    added.length > 0 && `also keep ${formatList(added, 6)}`,
    dropped.length > 0 && `do without ${formatList(dropped, 6)}`,
  ]
  return [
    `On the new file the same settings ${changes.filter(Boolean).join(', and ') || 'keep the same columns'}.`,
  ]
}

export const summariseRecheck = (facts: RecheckFacts): string[] => [
  ...(facts.knownRows > 0 && facts.scoredRows > 0
    ? [
        `The first file has ${countOf(facts.knownRows, 'row')} of this one, and the models were fitted to most of those, so the scores are too good.`,
      ]
    : []),
  ...aboutScores(facts),
  ...aboutDrift(facts),
  ...aboutSelection(facts),
]
