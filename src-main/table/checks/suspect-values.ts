import type { Finding } from '../../../src-shared/api/data.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { Repair } from '../../../src-shared/repairs.ts'
import { hasLevels, type Tally } from '../columns.ts'
import { listed, quoted, quotedColumns, quotedList } from '../wording.ts'
import type { Scanned, Scene } from './scan.ts'

const mostFindings = 5
const nines = /^-?9{2,}(?:8|\.9+)?$/

/** The value below which `share` of the rows lie, leaving out the distinct value at `skipped`. */
function quantile({ values, counts }: Tally, share: number, skipped = -1): number {
  let remaining = share * counts.reduce((total, count, at) => total + (at === skipped ? 0 : count), 0)
  return values.find((_, at) => at !== skipped && (remaining -= counts[at]) <= 0) ?? NaN
}

/** An end of the range that lies apart from the other values: 99999, −1, or a 0 that cannot be. */
function missingCodeOf({ seen, values: sampled }: Scanned): { code: number; isClear: boolean } | null {
  const { values, counts } = seen
  const last = values.length - 1
  if (values.length < 12) return null
  const isLoneNines = (end: number, next: number) =>
    nines.test(String(values[end])) &&
    (counts[end] > 1 || Math.abs(values[end]) > 100) &&
    Math.abs(values[end] - values[next]) > Math.abs(values[last - end] - values[next]) / 2
  if (isLoneNines(last, last - 1)) return { code: values[last], isClear: true }
  if (isLoneNines(0, 1)) return { code: values[0], isClear: true }

  // Zeros that fill most of a column are its ordinary value, as in capital gains.
  if (counts[0] < 3 || counts[0] >= sampled.length / 2 || values[1] < 0) return null
  const gap = values[1] - values[0]
  const spread = quantile(seen, 0.75, 0) - quantile(seen, 0.25, 0)
  if ([-1, -9].includes(values[0]) && (values[1] > 0 || counts[0] > 2 * counts[1]))
    return { code: values[0], isClear: true }
  const isApart = gap > (4 * (values[6] - values[1])) / 5 && gap > spread / 10
  return values[0] === 0 && isApart ? { code: 0, isClear: gap > spread } : null
}

/** The bounds within which the rest lie, where a few values stand far off from an otherwise compact column. */
function outliersOf({
  seen,
  values: sampled,
}: Scanned): { min: number | null; max: number | null; far: number[] } | null {
  const [low, high] = [quantile(seen, 0.02), quantile(seen, 0.98)]
  const width = high - low
  const isCompact = width > 0 && width < 8 * (quantile(seen, 0.75) - quantile(seen, 0.25))
  if (seen.values.length < 20 || sampled.length < 100 || !isCompact) return null
  const far = [...seen.values].filter((value) => value < low - 5 * width || value > high + 5 * width)
  const near = seen.values.filter((value) => !far.includes(value))
  const [min, max] = [near[0], near[near.length - 1]]
  if (far.length === 0 || far.length > 3 || min < low - 2 * width || max > high + 2 * width) return null
  // Rounded outwards, so that the bound does not hug the largest value that happens to be in this file.
  const unit = 10 ** Math.floor(Math.log10(width))
  const round = (value: number) => Number((Math.round(value / unit) * unit).toPrecision(12))
  return {
    min: far[0] < min ? round(min - width) : null,
    max: far[far.length - 1] > max ? round(max + width) : null,
    far,
  }
}

function spellingsOf({ column }: Scanned): string[][] {
  if (!hasLevels(column) || column.levels.length > 1000) return []
  const byMeaning = Map.groupBy(column.levels, (level) => level.toLowerCase().replace(/\s+/g, ' '))
  return [...byMeaning.values()].filter((alike) => alike.length > 1 && alike[0].length > 2)
}

/** Likely repairs. None is made unasked: only the analyst knows whether 0 is a reading. */
export function suspectValueFindings({ setup }: Scene, columns: Scanned[]): Finding[] {
  const repairing = (label: string, ...repairs: Repair[]) => ({
    label,
    patch: { repairs: [...setup.repairs, ...repairs] },
  })
  const suspects: { column: string; code: number; isClear: boolean }[] = []
  const outliers: Finding[] = []
  const spellings: Finding[] = []
  for (const scanned of columns) {
    const { name: column, kind } = scanned.column
    const code = kind === 'number' ? missingCodeOf(scanned) : null
    const range = kind === 'number' && code === null ? outliersOf(scanned) : null
    const variants = spellingsOf(scanned)
    if (code) suspects.push({ column, ...code })
    if (range) {
      const { min, max, far } = range
      outliers.push({
        kind: 'outlier',
        columns: [column],
        text: message`${quoted(column)} has ${listed(far.map(String))}, far from its other values. If that is an error, set a valid range[ (${remedy('set-valid-range', { column, value: `${min ?? ''}:${max ?? ''}` })})].`,
        remedies: [repairing('Treat as missing', { kind: 'valid-range', column, min, max })],
      })
    }
    if (variants.length > 0)
      spellings.push({
        kind: 'spellings',
        columns: [column],
        text: `In ${quoted(column)}, ${quotedList(variants[0])} differ only in case or spacing, and count as different categories.`,
        remedies: [
          repairing(
            'Merge the spellings',
            ...variants.map((classes): Repair => ({
              kind: 'merge-classes',
              column,
              classes,
              into: classes[0],
            })),
          ),
        ],
      })
  }
  // A doubtful 0 is worth a look only in a table that clearly uses it as a code elsewhere.
  const codes = [...Map.groupBy(suspects, ({ code }) => String(code))].filter(([, alike]) =>
    alike.some(({ isClear }) => isClear),
  )
  const coded = codes.map(([code, alike]): Finding => {
    const names = alike.map(({ column }) => column)
    const blank = (column: string): Repair => ({ kind: 'missing-codes', column, codes: [code] })
    return {
      kind: 'missing-code',
      columns: names,
      text: message`In ${quotedColumns(names)}, ${code} lies apart from the other values. If it stands for "not recorded", mark it as missing[ (${remedy('mark-missing', { column: names[0], value: String(code) })})].`,
      // With many such columns the value is more likely real, and each deserves its own look.
      remedies: names.length > 6 ? [] : [repairing(`Treat ${code} as missing`, ...names.map(blank))],
    }
  })
  return [coded, outliers, spellings].flatMap((findings) => findings.slice(0, mostFindings))
}
