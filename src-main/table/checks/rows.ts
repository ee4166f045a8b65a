import type { Finding } from '../../../src-shared/api/data.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { indexOfLargest } from '../../compute/statistics.ts'
import { without } from '../../compute/without.ts'
import { cellValue, hasLevels, tally } from '../columns.ts'
import { rowKeys } from '../row-keys.ts'
import { listed, quoted } from '../wording.ts'
import { isNamedLikeAnId, wordsOf, type Scanned, type Scene } from './scan.ts'

const fewestRows = 50
const fewestInAClass = 10
const entityWord = /^(?:customer|client|patient|subject|participant|user|person|household|account|student)$/

export function fewRowsFindings({ rows, features }: Scene): Finding[] {
  if (rows.length >= Math.max(fewestRows, 2 * features.length)) return []
  const text = `${countOf(rows.length, 'row')} are too few to judge ${countOf(features.length, 'column')} well: expect wide intervals, and another choice from another sample.`
  return [{ kind: 'few-rows', columns: [], text, remedies: [] }]
}

export function rareClassFindings({ target, setup }: Scene): Finding[] {
  // A rare grade borrows from its neighbours, so it is no trouble.
  if (!target?.classes || target.task === 'ordinal') return []
  const { name: column, classes } = target
  const { counts } = tally(target.values)
  const rare = classes.filter((_, code) => counts[code] < fewestInAClass)
  if (rare.length === 0) return []
  const commonest = classes[indexOfLargest(counts)]
  const into = ['other', 'rest', 'remaining'].find((name) => !classes.includes(name)) ?? rare[0]
  const merge = (label: string, merged: string[]) => ({
    label,
    patch: {
      positiveClass: merged.length === classes.length - 1 ? into : null,
      repairs: [...setup.repairs, { kind: 'merge-classes' as const, column, classes: merged, into }],
    },
  })
  const rest = without(classes, [commonest])
  const remedies = []
  if (rare.length > 1 && rare.length < classes.length) remedies.push(merge('Merge the rare classes', rare))
  if (classes.length > 2) remedies.push(merge(`Predict ${commonest} against the rest`, rest))
  const sizes = rare.map(
    (name) => `class ${quoted(name)} has ${countOf(counts[classes.indexOf(name)], 'row')}`,
  )
  const merging = classes.length > 2 ? message`[ (${remedy('merge-classes')} joins classes)]` : ''
  const text = message`In ${quoted(column)}, ${listed(sizes, 8)}: too few to learn or to test${merging}.`
  return [{ kind: 'rare-class', columns: [], text, remedies }]
}

export function repeatedRowFindings({ features, rows, target, setup }: Scene): Finding[] {
  // Rows of a few discrete columns repeat by nature.
  const targetValues = target ? (target.classes?.length ?? tally(target.values).values.length) : 1
  const combinations = features.reduce((count, { seen }) => count * (seen.values.length || 1), targetValues)
  const measured = features.some(({ seen }) => seen.values.length >= 20)
  if (setup.group !== null || !measured || combinations < rows.length ** 2 / 2) return []
  const keys = rowKeys(rows.length, features.length + 1, (at, place) =>
    place < features.length ? cellValue(features[place].column, rows[at]) : (target?.values[at] ?? 0),
  )
  const repeats = rows.length - tally(keys).values.length
  if (repeats === 0 || repeats < rows.length / 100) return []
  const text = `${countOf(repeats, 'row repeats', 'rows repeat')} an earlier row exactly. A copy on each side of a split makes scores look better than they are.`
  return [{ kind: 'repeated-rows', columns: [], text, remedies: [] }]
}

/** Whether rows with one key hardly differ in `values`, next to how much all rows do. */
function isSteadyWithin(keys: Float64Array, { column, values }: Scanned): boolean {
  const distance = (a: number, b: number) => (hasLevels(column) ? Number(a !== b) : (a - b) ** 2 || 0)
  const previous = new Map<number, number>()
  let [within, overall] = [0, 0]
  for (let at = 0; at < keys.length; at++) {
    const before = previous.get(keys[at])
    if (before !== undefined) {
      within += distance(values[at], before)
      overall += distance(values[at], values[(at * 7919 + (keys.length >> 1)) % keys.length])
    }
    if (!Number.isNaN(keys[at])) previous.set(keys[at], values[at])
  }
  return within < 0.05 * overall
}

/** `candidates` includes ignored columns: leaving the customer out does not stop its rows from straddling a split. */
export function entityFindings({ features, setup }: Scene, candidates: Scanned[]): Finding[] {
  if (setup.group !== null) return []
  const entities = candidates.filter(({ column, seen, values }) => {
    const words = wordsOf(column.name)
    const isEntity = entityWord.test(words[0]) && (words.length === 1 || isNamedLikeAnId(column.name))
    const named = isEntity || words.at(-1) === 'id'
    if (column.kind !== 'category' && !(named && seen.values.every(Number.isInteger))) return false
    if (seen.values.length < 10 || seen.values.length > 0.8 * (values.length - seen.missing)) return false
    if (isEntity) return true
    const others = features.filter((other) => other.column !== column).slice(0, 30)
    const steady = others.filter((other) => isSteadyWithin(values, other)).length
    return steady >= Math.max(2, others.length / (named ? 4 : 2))
  })
  return entities.slice(0, 3).map(({ column: { name } }) => ({
    kind: 'entity',
    columns: [name],
    text: message`Rows repeat by ${quoted(name)}, so a model can score well just by recognising each one. Make it the group[ (${remedy('group-rows', { column: name })})] to keep its rows on one side of every split.`,
    remedies: [{ label: `Group by ${name}`, patch: { group: name, keep: without(setup.keep, [name]) } }],
  }))
}

export function timeOrderFindings({ features, setup }: Scene): Finding[] {
  const isOrdered = ({ values }: Scanned) =>
    [1, -1].some((sign) => values.every((value, at) => !(sign * (value - values[at - 1]) < 0)))
  const found = features.find(
    (feature) => feature.column.kind === 'date' && feature.seen.values.length > 4 && isOrdered(feature),
  )
  if (setup.time !== null || !found) return []
  const { name } = found.column
  return [
    {
      kind: 'time-order',
      columns: [name],
      text: message`The rows are in order of ${quoted(name)}. To predict later rows from earlier ones, make it the time[ (${remedy('order-by-time', { column: name })})]; shuffled folds let a model see the future.`,
      remedies: [
        { label: `Use ${name} as the time`, patch: { time: name, keep: without(setup.keep, [name]) } },
      ],
    },
  ]
}
