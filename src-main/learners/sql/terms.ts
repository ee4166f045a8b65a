import { millisecondsPerDay } from '../../../src-shared/days.ts'
import type { RawFeature } from '../raw-cells.ts'
import type { Term } from '../smooth/terms.ts'
import { caseOf, identifier, literal, type Lines } from './syntax.ts'

type Branch = [test: string, value: string | number]
type RawNumber = Extract<RawFeature, { gapTests: unknown }>

/** Without the table's name, SQLite would take a column that it lacks for a text. */
const cellOf = ({ input }: RawFeature) => `new_rows.${identifier(input)}`
const textOf = (feature: RawFeature) => `TRIM(CAST(${cellOf(feature)} AS TEXT))`

/** A table that was imported from a file may hold its numbers as text. */
function readNumber(feature: RawNumber) {
  const value = `CAST(${cellOf(feature)} AS DOUBLE PRECISION)`
  const repaired = feature.gapTests.map((test) => `${value} ${test.comparison} ${test.value}`)
  return { value, repaired, isUnreadable: `${value} <> ${cellOf(feature)}` }
}

function readDate(feature: RawNumber, part: NonNullable<RawNumber['datePart']>) {
  const text = textOf(feature)
  const days = `(JULIANDAY(${text}) - 2440587.5)`
  const parts = {
    days,
    month: `CAST(STRFTIME('%m', ${text}) AS INTEGER)`,
    weekday: `((CAST(STRFTIME('%w', ${text}) AS INTEGER) + 6) % 7)`,
  }
  return {
    value: parts[part],
    repaired: feature.gapTests.map(
      (test) => `ROUND(${days} * ${millisecondsPerDay}) ${test.comparison} ${test.value}`,
    ),
    isUnreadable: `JULIANDAY(${text}) IS NULL OR ${text} NOT LIKE '____-__-__%'`,
  }
}

const offset = (value: string, origin: number) => `(${value} ${origin < 0 ? '+' : '-'} ${Math.abs(origin)})`

/** The branches of a term's line, from the left, and its value to the right of them. */
function lineOf(term: Exclude<Term, { levels: unknown }>, score: number, value: string): [Branch[], string] {
  if ('knots' in term) {
    const { knots } = term
    const heights = term.heights.map((own) => own[score])
    const segments = knots.slice(1).map((end, at): Branch => {
      const slope = (heights[at + 1] - heights[at]) / (end - knots[at])
      return [`${value} <= ${end}`, `${heights[at]} + ${slope} * ${offset(value, knots[at])}`]
    })
    return [[[`${value} <= ${knots[0]}`, heights[0]], ...segments], String(heights.at(-1))]
  }
  const { centre, slopes, limits = [] } = term
  const held = limits.map((limit, side): Branch => [
    `${value} ${side === 0 ? '<' : '>'} ${limit}`,
    slopes[score] * (limit - centre),
  ])
  return [held, `${slopes[score]} * ${offset(value, centre)}`]
}

/** What one feature adds to one of the scores. */
export function termLines(term: Term, feature: RawFeature, score: number): Lines {
  const gap = term.gap[score]
  if ('codes' in feature) {
    const textsOf = Map.groupBy(feature.codes.keys(), (text) => feature.codes.get(text))
    const branches = ('levels' in term ? term.levels : []).map(({ level, effects }): Branch => [
      `${textOf(feature)} IN (${(textsOf.get(level) ?? []).map(literal).join(', ')})`,
      effects[score],
    ])
    return caseOf(branches, gap)
  }
  const { value, repaired, isUnreadable } = feature.datePart
    ? readDate(feature, feature.datePart)
    : readNumber(feature)
  // "n/a" is a gap, but "$1,200" and "31/12/2024" are values, and to take them for gaps would give a wrong prediction.
  const gapUnlessValue = `CASE WHEN TRIM(${textOf(feature)}, '0123456789') = ${textOf(feature)} THEN ${gap} END`
  const [branches, otherwise] = lineOf(term as Exclude<Term, { levels: unknown }>, score, value)
  return caseOf(
    [
      [`${cellOf(feature)} IS NULL`, gap],
      [isUnreadable, gapUnlessValue],
      ...repaired.map((test): Branch => [test, gap]),
      ...branches,
    ],
    otherwise,
  )
}
