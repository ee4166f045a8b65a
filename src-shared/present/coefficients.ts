import type { Description, TargetDescription, Term } from '../api/description.ts'
import { targetCatalog } from '../catalog/targets.ts'
import type { Estimate } from '../estimate.ts'
import { formatEstimate, formatList, formatNumber, formatPercent } from '../format.ts'
import { fewestRows } from './description.ts'
import type { TextTable } from './tables.ts'

const ratioLabel = ({ task, classes }: TargetDescription) =>
  task === 'classification' && classes?.length !== 2 ? 'Relative risk ratio' : targetCatalog[task].ratioLabel

const ratioOver = (step: number, { value, low, high }: Estimate): Estimate => ({
  value: Math.exp(step * value),
  low: Math.exp(step * low),
  high: Math.exp(step * high),
})

function nameOf({ column, level, against }: Term): string {
  if (level === undefined) return column
  return `${column}: ${level}, against ${typeof against === 'number' ? formatNumber(against) : against}`
}

const mostTermsOfColumn = 20

const shownTerms = ({ terms }: TargetDescription): Term[] =>
  [...Map.groupBy(terms, (term) => JSON.stringify([term.class, term.column])).values()].flatMap((own) =>
    own.slice(0, mostTermsOfColumn),
  )

export function coefficientsTable(target: TargetDescription): TextTable {
  const ratio = ratioLabel(target)
  const named = (name: string, ofClass: string | undefined) =>
    ofClass === undefined ? name : `${ofClass} · ${name}`
  const terms = shownTerms(target).map((term) => [
    named(nameOf(term), term.class) + (term.isApproximate ? ' (approximate)' : ''),
    formatEstimate(term.estimate, formatNumber),
    ...(ratio
      ? [
          formatEstimate(ratioOver(term.step ?? 1, term.estimate), formatNumber),
          term.step ? formatNumber(term.step) : '',
        ]
      : []),
  ])
  const intercepts = target.intercepts.map((one) => [
    named('Intercept', one.class),
    formatEstimate(one.estimate, formatNumber),
    ...(ratio ? ['', ''] : []),
  ])
  return {
    headings: ['Term', 'Coefficient, per unit', ...(ratio ? [ratio, 'For a rise of'] : [])],
    rows: [...terms, ...intercepts],
  }
}

function comparedIn({ task, classes }: TargetDescription): string {
  if (task === 'ordinal') return 'The odds are those of a higher grade. '
  if (!classes) return ''
  return classes.length === 2
    ? `The odds are those of ${classes[1]}. `
    : `Each class is set against ${classes.at(-1)}. `
}

export function coefficientNotes(target: TargetDescription, { level, allowsFor }: Description): string[] {
  const allowing = allowsFor.length > 0 ? ` that allow for the ${formatList(allowsFor)}` : ''
  const has = (isApproximate: boolean) => target.terms.some((term) => term.isApproximate === isApproximate)
  const source = has(false)
    ? 'The terms are from a refit without a penalty. The model that scores rows has one, so its own are mostly smaller.'
    : ''
  return [
    `${comparedIn(target)}Each term holds the others fixed, with ${formatPercent(level)} intervals${allowing}. ${source}`.trim(),
    ...(has(true)
      ? [
          'An approximate term is the penalised model’s own: it is drawn towards no effect, and so is its interval. No refit without a penalty gives it, since the terms are too many for the rows or for a refit, a column repeats others or settles the outcome alone, or the refit goes against a direction that was set.',
        ]
      : []),
    ...(target.terms.some((term) => term.level !== undefined)
      ? [`A level or gap of under ${fewestRows} rows is left out where only a penalty would settle it.`]
      : []),
    ...(shownTerms(target).length < target.terms.length
      ? [`A column’s ${mostTermsOfColumn} commonest levels are shown.`]
      : []),
    'These rows also chose the columns, which the intervals ignore: for a column that was only just kept, the coefficient is likely too large and its interval too narrow.',
  ]
}
