import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { shortNames } from '../../src-shared/charts/short-names.ts'
import { shorten } from '../../src-shared/charts/parts.ts'
import {
  formatDuration,
  formatError,
  formatIndex,
  formatList,
  formatNumber,
  formatPercent,
} from '../../src-shared/format.ts'

const parsed = (text) => Number(text.replaceAll(',', ''))

test('a figure in the data’s units keeps its leading digits at any size', () => {
  const figures = fc.tuple(
    fc.double({ min: 1, max: 10, noNaN: true }),
    fc.integer({ min: -20, max: 20 }),
    fc.constantFrom(1, -1),
  )
  fc.assert(
    fc.property(figures, ([digits, exponent, sign]) => {
      const value = sign * digits * 10 ** exponent
      for (const format of [formatNumber, formatError])
        expect(Math.abs(parsed(format(value)) / value - 1)).toBeLessThan(0.0051)
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test('rounding neither makes a negative zero nor turns some into none or all', () => {
  expect([-0.0004, -0.0006].map(formatIndex)).toEqual(['0.000', '-0.001'])
  expect([0, 0.0001, 0.9999, 1].map(formatPercent)).toEqual(['0%', '<0.1%', '>99.9%', '100%'])
})

test('durations carry over into the next unit', () => {
  expect([0.2, 59.4, 59.6, 3590, 4000].map(formatDuration)).toEqual([
    '1 s',
    '59 s',
    '1 min',
    '1 h 0 min',
    '1 h 7 min',
  ])
})

test('a list is cut only where that saves more than one name', () => {
  expect(formatList(['a', 'b', 'c'], 2)).toBe('a, b and c')
  expect(formatList(['a', 'b', 'c', 'd'], 2)).toBe('a, b and 2 more')
})

test('shortened names that differ at their ends still differ, and no character is split', () => {
  expect(shorten(`${'sensor_'.repeat(9)}left`, 20)).not.toBe(shorten(`${'sensor_'.repeat(9)}right`, 20))
  expect(shorten('🌾'.repeat(30), 10)).toBe(`${'🌾'.repeat(6)}…${'🌾'.repeat(3)}`)
})

test('long names that are alike at both ends keep the part that differs', () => {
  const names = ['north', 'south'].map((side) => `customer_satisfaction_score_${side}_region_last_quarter`)
  expect(names.map(shortNames(names, 26))).toEqual([
    'custom…north_region…uarter',
    'custom…south_region…uarter',
  ])
  const part = fc.constantFrom('average_monthly_', 'spend_', 'a', 'b', '0000000000')
  const name = fc.array(part, { minLength: 1, maxLength: 9 }).map((parts) => parts.join(''))
  fc.assert(
    fc.property(
      fc.uniqueArray(name, { maxLength: 12 }),
      (all) => new Set(all.map(shortNames(all, 16))).size === all.length,
    ),
    { seed: 1, numRuns: 300 },
  )
})

test('a year is not grouped', () => {
  expect([2018, 999.99, 12_345].map(formatNumber)).toEqual(['2018', '1000', '12,345'])
})
