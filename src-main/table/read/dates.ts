import { sheetDayOf1970 } from '../../../src-shared/days.ts'

export type DateOrder = 'dmy' | 'mdy' | 'ymd'

/** Milliseconds since 1970 in UTC under each order of its parts; NaN where that order gives no date. */
export type DateReadings = Record<DateOrder, number>

const months = 'january february march april may june july august september october november december'.split(
  ' ',
)

const clock =
  /(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?$/i
const weekday = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i
const yearFirst = /^(\d{4})([-/.])(\d{1,2})\2(\d{1,2})$/
const yearAndMonth = /^((?:19|20)\d\d)-(\d\d)$/
const monthAndYear = /^(\d\d)[-/]((?:19|20)\d\d)$/
const yearAndQuarter = /^(?:Q([1-4])[- /]?((?:19|20)\d\d)|((?:19|20)\d\d)[- /]?Q([1-4]))$/
// A short year needs two digits for both day and month after dots or dashes, or 1.2.10 would be a date.
const yearLast = /^(?!\d[-.]\d\d?[-.]\d\d$|\d\d[-.]\d[-.]\d\d$)(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/
const dayThenName = /^(?:(\d{1,2})(?:st|nd|rd|th|\.)?[- /]?)?([a-z]{3,9})\.?,?[- /']?(\d{4}|\d\d)$/i
const nameThenDay = /^([a-z]{3,9})\.?[- ](\d{1,2})(?:st|nd|rd|th)?,?[- ](\d{4})$/i

const monthNamed = (name: string) => months.findIndex((month) => month.startsWith(name.toLowerCase())) + 1

function midnight(yearText: string, month: number, day: number): number {
  // Excel's rule for two digits: 30 is 1930 and 29 is 2029.
  const year = Number(yearText) + (yearText.length > 2 ? 0 : Number(yearText) < 30 ? 2000 : 1900)
  const date = new Date(Date.UTC(year, month - 1, day))
  return year >= 1000 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : NaN
}

function sinceMidnight([, hours, minutes, seconds, fraction, half, sign, zoneHours, zoneMinutes]: string[]) {
  if (Number(hours) > (half ? 12 : 24) || Number(minutes) > 59 || Number(seconds) > 60) return NaN
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours)
  const zone = sign ? Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes ?? 0)) : 0
  const second = Number(`${seconds ?? 0}.${fraction ?? 0}`)
  return (hour * 60 + Number(minutes) - zone) * 60_000 + Math.round(second * 1000)
}

function readDay(text: string): DateReadings {
  const either = (time: number) => ({ dmy: time, mdy: time, ymd: time })
  let parts
  if ((parts = yearFirst.exec(text))) return either(midnight(parts[1], Number(parts[3]), Number(parts[4])))
  if ((parts = yearAndMonth.exec(text))) return either(midnight(parts[1], Number(parts[2]), 1))
  if ((parts = monthAndYear.exec(text))) return either(midnight(parts[2], Number(parts[1]), 1))
  if ((parts = yearAndQuarter.exec(text)))
    return either(midnight(parts[2] ?? parts[3], 3 * Number(parts[1] ?? parts[4]) - 2, 1))
  if ((parts = yearLast.exec(text))) {
    const [first, second] = [Number(parts[1]), Number(parts[3])]
    const ymd =
      text.length === 8 && parts[4].length === 2 ? midnight(parts[1], second, Number(parts[4])) : NaN
    return { dmy: midnight(parts[4], second, first), mdy: midnight(parts[4], first, second), ymd }
  }
  if ((parts = dayThenName.exec(text)))
    return either(midnight(parts[3], monthNamed(parts[2]), Number(parts[1] ?? 1)))
  if ((parts = nameThenDay.exec(text)))
    return either(midnight(parts[3], monthNamed(parts[1]), Number(parts[2])))
  return either(NaN)
}

/** Null for a text that is no date. A time without a zone is taken as UTC, so that every machine agrees. */
export function readDate(text: string): DateReadings | null {
  if (text.length < 5 || text.length > 60) return null
  const time = clock.exec(text)
  const { dmy, mdy, ymd } = readDay(text.slice(0, time?.index).replace(weekday, ''))
  const offset = time ? sinceMidnight(time) : 0
  if (Number.isNaN(offset) || [dmy, mdy, ymd].every(Number.isNaN)) return null
  return { dmy: dmy + offset, mdy: mdy + offset, ymd: ymd + offset }
}

/** For a column that is known to hold dates: 20250304, a year, or a spreadsheet's count of days. Else NaN. */
export function dateOfNumber(value: number): number {
  if (Number.isInteger(value) && value >= 1e7 && value < 3e7)
    return midnight(String(value).slice(0, 4), Math.floor(value / 100) % 100, value % 100)
  if (Number.isInteger(value) && value >= 1000 && value < 3000) return midnight(String(value), 1, 1)
  return value >= 3000 && value < 100_000 ? Math.round((value - sheetDayOf1970) * 86_400) * 1000 : NaN
}
