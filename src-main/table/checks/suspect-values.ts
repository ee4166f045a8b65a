import type { Finding } from '../../../src-shared/api/data.ts'
import { formatNumber } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { Repair } from '../../../src-shared/repairs.ts'
import type { DataSetup } from '../../../src-shared/setup.ts'
import { hasLevels, quantileOfTally as quantile } from '../columns.ts'
import type { Target } from '../dataset.ts'
import { wildValuesOf } from '../wild-values.ts'
import { listed, namedRows, quoted, quotedList } from '../wording.ts'
import { missingCodeFindings } from './missing-codes.ts'
import type { Scanned, Scene } from './scan.ts'

const mostFindings = 5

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

const repairing = ({ repairs: earlier }: DataSetup, label: string, ...repairs: Repair[]) => ({
  label,
  patch: { repairs: [...earlier, ...repairs] },
})

function wildFindings({ setup, rows }: Scene, target: Target): Finding[] {
  const wild = wildValuesOf(target)
  if (!wild) return []
  const { name: column, values } = target
  const { places, min, max } = wild
  const far = [...new Set(places.map((place) => values[place]))]
  const found = `${quoted(column)} has ${listed(far.map(String))} in ${namedRows(places.map((place) => rows[place]))}, far from its other values (${formatNumber(min)} to ${formatNumber(max)}).`
  const text = setup.limitWild
    ? message`${found} In fitting and choosing, such a value is limited to that range[ (${remedy('no-limit')} takes that back)].`
    : `${found} So few rows can decide which columns are kept.`
  const remedies = [
    repairing(setup, 'Treat as missing', { kind: 'missing-codes', column, codes: far.map(String) }),
    { label: setup.limitWild ? 'Do not limit' : 'Limit in fitting', patch: { limitWild: !setup.limitWild } },
  ]
  return [{ kind: 'outlier', columns: [column], text, remedies }]
}

/** Likely repairs. None is made unasked. */
export function suspectValueFindings(scene: Scene, columns: Scanned[]): Finding[] {
  const { setup, target } = scene
  const wild = (target?.parts ?? (target ? [target] : [])).flatMap((part) => wildFindings(scene, part))
  const coded = missingCodeFindings(scene, columns)
  const flagged = new Set([...wild, ...coded].flatMap((finding) => finding.columns))
  const outliers: Finding[] = []
  const spellings: Finding[] = []
  for (const scanned of columns) {
    const { name: column, kind } = scanned.column
    const range = kind === 'number' && !flagged.has(column) ? outliersOf(scanned) : null
    const variants = spellingsOf(scanned)
    if (range) {
      const { min, max, far } = range
      outliers.push({
        kind: 'outlier',
        columns: [column],
        text: message`${quoted(column)} has ${listed(far.map(String))}, far from its other values. If that is an error, set a valid range[ (${remedy('set-valid-range', { column, value: `${min ?? ''}:${max ?? ''}` })})].`,
        remedies: [repairing(setup, 'Treat as missing', { kind: 'valid-range', column, min, max })],
      })
    }
    if (variants.length > 0)
      spellings.push({
        kind: 'spellings',
        columns: [column],
        text: `In ${quoted(column)}, ${quotedList(variants[0])} differ only in case or spacing, and count as different categories.`,
        remedies: [
          repairing(
            setup,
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
  return [wild, coded, outliers, spellings].flatMap((findings) => findings.slice(0, mostFindings))
}
