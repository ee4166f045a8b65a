import type { Recheck } from '../api/recheck.ts'
import { metricFormat, metricLabel } from '../catalog/metrics.ts'
import { countOf, formatEstimate, formatList } from '../format.ts'
import type { LaterStanding } from '../selection-facts.ts'
import type { Task } from '../setup.ts'

interface RecheckFacts extends Pick<Recheck, 'scores' | 'scoredRows' | 'drift' | 'selection'> {
  target: { name: string; task: Task }
  /** Of the first score. */
  standing: LaterStanding | undefined
  /** How many of the scored rows the first file has too. */
  knownRows: number
}

function aboutScores({ scores, scoredRows, target, standing }: RecheckFacts): string[] {
  if (!standing) return [`The file has too few values of ${target.name} to score the choice.`]
  const [{ metric, sealed, kept, loss }] = scores
  const { againstSealed, againstAll } = standing
  const format = metricFormat(metric)
  const relation =
    againstSealed === 'worse'
      ? 'clearly worse than'
      : againstSealed === 'better'
        ? 'better than'
        : 'within noise of'
  const before = sealed ? `, ${relation} the ${format(sealed.value)} of the sealed test` : ''
  const verdict =
    againstAll === 'worse' ? 'All columns do better there' : 'All columns are not clearly better there'
  return [
    `${metricLabel(metric, target.task)} with the kept columns is ${formatEstimate(kept, format)} on ${countOf(scoredRows, 'row')} of this file${before}.`,
    ...(loss
      ? [`${verdict}: the loss from using only the kept ones is ${formatEstimate(loss, format)}.`]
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
