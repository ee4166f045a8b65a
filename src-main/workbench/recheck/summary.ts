import type { Recheck } from '../../../src-shared/api/recheck.ts'
import { countOf, formatEstimate, formatList } from '../../../src-shared/format.ts'
import { lowerIsBetter, metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import type { Target } from '../../table/dataset.ts'

type Findings = Pick<Recheck, 'scores' | 'scoredRows' | 'drift' | 'selection'>

function aboutScores({ scores, scoredRows }: Findings, { name, task }: Target): string[] {
  if (scores.length === 0) return [`The file has too few values of ${name} to score the choice.`]
  const [{ metric, sealed, kept, loss }] = scores
  const format = metricFormat(metric)
  let sentence = `${metricLabel(metric, task)} with the kept columns is ${formatEstimate(kept, format)} on ${countOf(scoredRows, 'row')} of this file`
  if (sealed) {
    // The two sets of rows are independent, so margins add as squares. The outer ones may be cut off at 0 or 1.
    const [lower, upper] = [kept, sealed].sort((a, b) => a.value - b.value)
    const noise = Math.hypot(lower.high - lower.value, upper.value - upper.low)
    const gain = (kept.value - sealed.value) * (lowerIsBetter(metric) ? -1 : 1)
    const relation =
      Math.abs(gain) <= noise ? 'within noise of' : gain > 0 ? 'better than' : 'clearly worse than'
    sentence += `, ${relation} the ${format(sealed.value)} of the sealed test`
  }
  if (!loss) return [`${sentence}.`]
  const verdict = loss.low > 0 ? 'All columns do better there' : 'All columns are not clearly better there'
  return [
    `${sentence}.`,
    `${verdict}: the loss from using only the kept ones is ${formatEstimate(loss, format)}.`,
  ]
}

function aboutDrift({ drift }: Findings): string[] {
  const named = (some: Findings['drift']) =>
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

function aboutSelection({ selection }: Findings): string[] {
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

export const summarise = (findings: Findings, target: Target, knownRows: number): string[] => [
  ...(knownRows > 0 && findings.scoredRows > 0
    ? [
        `The first file has ${countOf(knownRows, 'row')} of this one, and the models were fitted to most of those, so the scores are too good.`,
      ]
    : []),
  ...aboutScores(findings, target),
  ...aboutDrift(findings),
  ...aboutSelection(findings),
]
