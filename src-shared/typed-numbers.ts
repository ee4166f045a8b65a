// The analyst types numbers as the file writes them. A repair stores them with a decimal point.
import type { Reading } from './reading.ts'

export const hasDecimalComma = ({ decimal, delimiter }: Reading): boolean =>
  decimal ? decimal === ',' : delimiter === ';'

export function withDecimalPoint(typed: string, reading: Reading): string {
  const text = typed.trim().replace('−', '-')
  const [thousands, grouped] = hasDecimalComma(reading)
    ? ['.', /^[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/]
    : [',', /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/]
  return (grouped.test(text) ? text.replaceAll(thousands, '') : text).replace(/^([-+]?\d*),(?=\d+$)/, '$1.')
}

/** A comma between digits separates only where it cannot be part of a number, as it is in 9,99 or 1,000. */
export function typedNumbers(typed: string, reading: Reading): string[] {
  const separator = hasDecimalComma(reading) ? /[\s;]+|,(?!\d)/ : /[\s;]+|(?<![1-9]\d*),|,(?!0\d\d\b)/
  return typed
    .split(separator)
    .filter(Boolean)
    .map((number) => withDecimalPoint(number, reading))
}
