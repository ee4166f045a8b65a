import { rawFeaturesOf } from '../raw-cells.ts'
import type { LinearParameters } from '../smooth/terms.ts'
import type { StoredModel } from '../stored-model.ts'
import { identifier, indented, listOf, sumOf } from './syntax.ts'
import { termLines } from './terms.ts'

const preamble = [
  '-- Written by Winnow. Numbers have a decimal point and no unit, dates are like 2025-03-04, and NULL is a gap.',
  '-- A row that holds a number or a date in another form gets NULL.',
]

/** The expression of each number of a prediction, from the names of its scores. */
function linked({ link, cuts = [] }: LinearParameters, scores: string[]): string[] {
  const [score] = scores
  if (link === 'identity') return scores
  if (link === 'log') return [`EXP(${score})`]
  if (link === 'capped-log')
    return [`CASE WHEN ${score} > ${Math.log(cuts[0])} THEN ${cuts[0]} ELSE EXP(${score}) END`]
  if (link === 'logistic') return [`1 / (1 + EXP(${score}))`, `1 / (1 + EXP(-${score}))`]
  if (link === 'softmax')
    return scores.map((own) => `1 / (${scores.map((other) => `EXP(${other} - ${own})`).join(' + ')})`)
  if (link !== 'cumulative') throw new Error(`Neither linear nor additive has the link ${link}.`)
  const upTo = ['0', ...cuts.map((cut) => `1 / (1 + EXP(${score} - ${cut}))`), '1']
  return upTo.slice(1).map((chance, grade) => `${chance} - ${upTo[grade]}`)
}

/** A linear or additive model as one query, with all its encoding and repairs inside. docs/exports.md has the layout. */
export function exportSql(stored: StoredModel, spellings: ReadonlyMap<string, string> = new Map()): string {
  const { parameters, target } = stored
  const parts = (parameters.kind === 'several' ? parameters.parts : [parameters]) as LinearParameters[]
  const features = rawFeaturesOf(stored, spellings)
  let count = 0
  const scoreNames = parts.map(({ base }) => base.map(() => `winnow_score_${++count}`))
  const scores = parts.flatMap(({ base, terms }, part) =>
    base.map((start, score) => {
      const sum = sumOf([[String(start)], ...terms.map((term, at) => termLines(term, features[at], score))])
      return sum.with(-1, `${sum.at(-1)} AS ${scoreNames[part][score]}`)
    }),
  )
  const names = target.classes?.map((name) => `probability of ${name}`) ??
    target.outputs?.map((name) => `prediction of ${name}`) ?? ['prediction']
  const predictions = parts
    .flatMap((part, at) => linked(part, scoreNames[at]))
    .map((expression, at) => [`${expression} AS ${identifier(names[at])}`])
  // The scores come first, so that they hide any of their name in a table that was scored before.
  const inner = ['SELECT', ...listOf([...scores, ['new_rows.*']]).map(indented), 'FROM new_rows']
  return [
    'SELECT',
    ...[...preamble, ...listOf([['scored.*'], ...predictions])].map(indented),
    'FROM (',
    ...inner.map(indented),
    ') AS scored;\n',
  ].join('\n')
}
