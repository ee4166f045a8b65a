import type { Estimate } from './estimate.ts'

// One locale on every machine, so that the window, the command line and the report print the same figure.
const numberFormat = (options: Intl.NumberFormatOptions) =>
  new Intl.NumberFormat('en-US', { signDisplay: 'negative', ...options })

const whole = numberFormat({ maximumFractionDigits: 0 })
// Four digits are not grouped, since they may be a year.
const wholePart = numberFormat({ maximumFractionDigits: 0, useGrouping: 'min2' })
const significant = numberFormat({ maximumSignificantDigits: 4, useGrouping: false })
const exact = numberFormat({ maximumSignificantDigits: 12 })
const twoDigits = numberFormat({ maximumSignificantDigits: 2 })
const scientific = numberFormat({ notation: 'scientific', maximumSignificantDigits: 3 })
const threeDecimals = numberFormat({ minimumFractionDigits: 3, maximumFractionDigits: 3 })
const percent = numberFormat({ style: 'percent', maximumFractionDigits: 1 })
const conjunction = new Intl.ListFormat('en-GB')

/** A figure on the variance scale, or any other that lies near 0 to 1: `0.142`. */
export const formatIndex = (value: number): string => threeDecimals.format(value)

/** A loss below this shows as 0.000, and is told as nothing. */
export const leastShownIndex = 0.0005

/** A figure in the data's own units, to four significant digits; a whole part is never rounded. */
export function formatNumber(value: number): string {
  const size = Math.abs(value)
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return scientific.format(value).toLowerCase()
  return (size >= 1000 ? wholePart : significant).format(value)
}

/** How far a prediction moves, to three significant digits. */
export const formatEffect = (value: number): string => formatNumber(Number(value.toPrecision(3)))

/** The same with its sign: `+0.142`. */
export const formatChange = (value: number): string => `${value > 0 ? '+' : ''}${formatEffect(value)}`

/** An error in the target's units. Trailing zeros stay, so that a column of them reads evenly. */
export function formatError(value: number): string {
  const size = Math.abs(value)
  if (size < 1e-4 || size >= 1000) return formatNumber(value)
  return value.toPrecision(size < 1 ? 3 : 4)
}

/** A number that the analyst gave, with all its digits: `0.0001`. */
export const formatSetting = (value: number): string => exact.format(value)

/** A difference of scores up to this size is the arithmetic's own. */
export const roundingError = 1e-7

/** Two significant digits where `format` would show a figure as 0 that is more than a rounding error. */
export const neverAsZero =
  (format: (value: number) => string) =>
  (value: number): string =>
    Number(format(value)) === 0 && Math.abs(value) > roundingError ? twoDigits.format(value) : format(value)

export const formatCount = (count: number): string => whole.format(count)

export function formatPercent(share: number): string {
  if (share > 0 && share < 0.0005) return '<0.1%'
  if (share < 1 && share >= 0.9995) return '>99.9%'
  return percent.format(share)
}

export const formatWholePercent = (share: number): string => formatPercent(Math.round(100 * share) / 100)

/** `0.120 to 0.161` */
export const formatInterval = ({ low, high }: Estimate, format = formatIndex): string =>
  `${format(low)} to ${format(high)}`

/** `0.142 (0.120 to 0.161)` */
export const formatEstimate = (estimate: Estimate, format = formatIndex): string =>
  `${format(estimate.value)} (${formatInterval(estimate, format)})`

/** `1 column`, `1,030 rows` */
export const countOf = (count: number, singular: string, plural = `${singular}s`): string =>
  `${formatCount(count)} ${count === 1 ? singular : plural}`

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

export const formatTimes = (count: number): string =>
  ['never', 'once', 'twice'][count] ?? `${formatCount(count)} times`

/** `age, cement and water`, or `age, cement and 7 more` past `limit` names. */
export function formatList(names: readonly string[], limit = Infinity): string {
  if (names.length <= limit + 1) return conjunction.format(names)
  return conjunction.format([...names.slice(0, limit), `${formatCount(names.length - limit)} more`])
}

export function formatDuration(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s`
  const minutes = Math.round(seconds / 60)
  if (minutes < 60) return `${minutes} min`
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}
