import { highest } from '../../compute/statistics.ts'
import type { DateOrder, DateReadings } from './dates.ts'
import type { Sighting } from './grid.ts'

const twoDigitParts = /^(\d\d)([-/.])\d\d\2(\d\d)(?!\d)/
const monthAndNumber = /^([a-z]{3})[a-z.]*[- /']?(\d\d)$/i

const spanOf = (values: Set<number>) => Math.max(...values) - Math.min(...values)

/** Whether a run of dates only rises or only falls. */
class Trend {
  #last = NaN
  #rises = 0
  #falls = 0

  see(time: number): void {
    if (time > this.#last) this.#rises++
    if (time < this.#last) this.#falls++
    this.#last = time
  }

  get isSteady(): boolean {
    return Math.min(this.#rises, this.#falls) === 0 && this.#rises + this.#falls >= 5
  }
}

/** What one column's dates show of their order. */
export class DateSurvey {
  dayFirst: Sighting | null = null
  monthFirst: Sighting | null = null
  eitherOrder: Sighting | null = null
  /** A date such as 23-01-04, which may start with its year. */
  threePairs: Sighting | null = null
  #seen = 0
  #valid: Record<DateOrder, number> = { dmy: 0, mdy: 0, ymd: 0 }
  #trends = { dmy: new Trend(), mdy: new Trend(), ymd: new Trend() }
  #firstPairs = new Set<number>()
  #lastPairs = new Set<number>()
  #namedMonths = new Set<string>()
  #afterMonths = new Set<number>()

  see(date: DateReadings, sighting: Sighting): void {
    this.#seen++
    for (const order of ['dmy', 'mdy', 'ymd'] as const) {
      if (!Number.isNaN(date[order])) this.#valid[order]++
      this.#trends[order].see(date[order])
    }
    const [byDay, byMonth] = [!Number.isNaN(date.dmy), !Number.isNaN(date.mdy)]
    if (byDay && !byMonth) this.dayFirst ??= sighting
    else if (byMonth && !byDay) this.monthFirst ??= sighting
    else if (byDay && date.dmy !== date.mdy) this.eitherOrder ??= sighting

    const pairs = twoDigitParts.exec(sighting.text)
    if (pairs) {
      if (!Number.isNaN(date.ymd) && (date.ymd !== date.dmy || date.ymd !== date.mdy))
        this.threePairs ??= sighting
      this.#firstPairs.add(Number(pairs[1]))
      this.#lastPairs.add(Number(pairs[3]))
    }
    const label = monthAndNumber.exec(sighting.text)
    if (label) {
      this.#namedMonths.add(label[1].toLowerCase())
      this.#afterMonths.add(Number(label[2]))
    }
  }

  /** "Mar-25" is a month of 2025, unless the column's numbers run through the days of a month. */
  get lacksYears(): boolean {
    const numbers = [...this.#afterMonths]
    if (this.#namedMonths.size === 1) return numbers.length > 3
    return numbers.length > 0 && highest(numbers) >= 28 && highest(numbers) <= 31 && Math.min(...numbers) < 10
  }

  /**
   * Whether the year comes first. Nearly every 24-03-25 is a date either way, so this weighs how they spread: days
   * run through the month, and years take few values. Only `certain` and `no` are beyond the analyst's choice.
   */
  get yearFirst(): 'certain' | 'likely' | 'open' | 'unlikely' | 'no' {
    const { dmy, mdy, ymd } = this.#valid
    const lead = (ymd - Math.max(dmy, mdy)) / this.#seen
    if (!this.threePairs || lead < -0.05) return 'no'
    if (lead > 0.05) return 'certain'
    const [first, last] = [spanOf(this.#firstPairs), spanOf(this.#lastPairs)]
    if (first >= 20 && first > last) return 'unlikely'
    const { dmy: byDay, mdy: byMonth, ymd: byYear } = this.#trends
    if (byYear.isSteady !== (byDay.isSteady || byMonth.isSteady))
      return byYear.isSteady ? 'likely' : 'unlikely'
    if (last >= 25 && first <= last / 2 && Math.max(...this.#lastPairs) >= 28) return 'likely'
    // A day that never changes is the first, the 15th or the last of the month.
    if (last === 0 && [...this.#lastPairs].every((day) => day > 15 && day < 28)) return 'unlikely'
    // With slashes or dots, the year comes last nearly everywhere.
    return last > first || this.threePairs.text[2] === '-' ? 'open' : 'unlikely'
  }
}
