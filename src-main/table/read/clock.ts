const clockTime = /^(-?)(?:(\d+) days?,? \+?)?(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?(?:([ap])\.?m\.?)?$/i
const wholeHour = /^(\d\d?) ?([ap]\.?m\.?)$/i
const part = (units: string) => String.raw`(?:(\d+(?:\.\d+)?) ?(?:${units}),? ?)?`
const inWords = new RegExp(
  `^${['d|days?', 'h|hrs?|hours?', 'm|mins?|minutes?', 's|secs?|seconds?'].map(part).join('')}$`,
)
const iso8601 = new RegExp(`^P${part('D')}T?${['H', 'M', 'S'].map(part).join('')}$`)

const inHours = (...[days, hours, minutes, seconds]: (string | number | undefined)[]) =>
  (((Number(days ?? 0) * 24 + Number(hours ?? 0)) * 60 + Number(minutes ?? 0)) * 60 + Number(seconds ?? 0)) /
  3600

/** A time of day or a duration, in hours; NaN for any other text. `leading` is what the 3 of "3:20" counts. */
export function readHours(text: string, leading: 'hours' | 'minutes'): number {
  const time = clockTime.exec(text.replace(wholeHour, '$1:00$2'))
  if (!time) {
    const words = /\d/.test(text) && (inWords.exec(text) ?? iso8601.exec(text))
    return words ? inHours(...words.slice(1)) : NaN
  }
  const [, sign, days, first, second, third, decimals = '', half] = time
  const fraction = decimals.replace(',', '.')
  if (half && Number(first) > 12) return NaN
  const hour = half ? (Number(first) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : first
  // Python writes a negative duration as negative days and a positive time.
  if (days) return inHours(sign + days, hour, second, `${third ?? 0}${fraction}`)
  const length =
    !third && !half && (fraction || leading === 'minutes')
      ? inHours(0, 0, first, second + fraction)
      : inHours(0, hour, second, `${third ?? 0}${fraction}`)
  return sign ? 0 - length : length
}

/** As "26:05:00", which `readHours` reads. */
export function clockText(milliseconds: number): string {
  const length = Math.abs(milliseconds)
  const hours = String(Math.floor(length / 3_600_000)).padStart(2, '0')
  const rest = new Date(length % 3_600_000).toISOString().slice(13, -1)
  return `${milliseconds < 0 ? '-' : ''}${hours}${rest.replace('.000', '')}`
}
