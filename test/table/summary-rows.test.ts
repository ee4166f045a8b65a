import { describe, expect, test } from 'vitest'
import { createRandom } from '../../src-main/compute/random.ts'
import { mean, range, sampleVariance, sum } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { readOriginalCells } from '../../src-main/table/read/index.ts'
import { cellsOf, fileOf, readContents } from '../support/tables.ts'

const csv = (rows) => ['place,units,sales', ...rows.map((row) => row.join())].join('\n')
const read = async (rows, reading) => cellsOf((await readContents(csv(rows), reading)).table)

function shops(seed, sizes) {
  const random = createRandom(seed)
  const draw = (size) => Math.floor(size * random())
  return sizes.map((size, group) => range(size).map(() => [`Ort ${group}`, 5 + draw(90), draw(50_000) / 100]))
}

const summary = (label, rows, ...statistics) => [
  label,
  ...[1, 2].map((column) => {
    const statistic = statistics[(column - 1) % statistics.length]
    return statistic ? Number(statistic(rows.map((row) => row[column])).toFixed(2)) : ''
  }),
]
const deviation = (values) => Math.sqrt(sampleVariance(values))
const median = (values) =>
  mean(values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1))
const [lowest, highest] = [Math.min, Math.max].map((end) => (values) => end(...values))
const below = (groups, ...how) =>
  groups.flatMap((rows) => [...rows, summary(`${rows[0][0]} Ergebnis`, rows, ...how)])

describe.each([1, 2, 3])('rows that sum up others are dropped (seed %i)', (seed) => {
  const groups = shops(seed, [14, 1, 9, 2, 21, 13])
  const rows = groups.flat()
  const halves = [groups.slice(0, 3), groups.slice(3)]
  test.each(
    Object.entries({
      'a sum without a label': [...rows, summary('', rows, sum)],
      'a sum at the top': [summary('合計', rows, sum), ...rows],
      'a sum that was sorted into the middle': rows.toSpliced(33, 0, summary('Itogo', rows, sum)),
      'a sum of one column': [...rows, summary('Yhteensä', rows, null, sum)],
      'a sum beside a mean': [...rows, summary('Alle', rows, sum, mean)],
      'a block of statistics': [
        ...rows,
        ...Object.entries({
          Min: lowest,
          Max: highest,
          Moyenne: mean,
          Écart: deviation,
          Médiane: median,
          n: ({ length }) => length,
        }).map(([label, how]) => summary(label, rows, how)),
      ],
      'a median alone': [...rows, summary('Mediana', rows, median)],
      'subtotals and their total': [...below(groups, sum), summary('Gesamtergebnis', rows, sum)],
      'subtotals of one column': below(groups, null, sum),
      'subtotals without labels': groups.flatMap((some) => [...some, summary('', some, sum)]),
      'subtotals above their rows': [
        summary('Alle', rows, sum),
        ...groups.flatMap((some) => [summary('Zwischensumme', some, sum), ...some]),
      ],
      'a subtotal that no longer adds up': below(groups, null, sum).map((row) =>
        row[0] === 'Ort 2 Ergebnis' ? row.with(2, row[2] + 40) : row,
      ),
      'means of groups': below(groups, mean),
      'a sum and a mean of each group': groups.flatMap((some) => [
        ...some,
        summary(`Σ ${some[0][0]}`, some, sum),
        summary(`Ø ${some[0][0]}`, some, mean),
      ]),
      'subtotals of two levels': halves.flatMap((some, at) => [
        ...below(some, sum),
        summary(`Land ${at}`, some.flat(), sum),
      ]),
      'a subtotal of one group alone': [
        ...groups.slice(0, 4).flat(),
        ...below([groups[4]], sum),
        ...groups[5],
      ],
    }),
  )('%s', async (_, written) => {
    expect(await read(written)).toEqual(await read(rows))
    expect((await read(written, { totals: 'keep' })).units).toHaveLength(written.length)
  })

  test('in a table of numbers alone, or of rounded cells', async () => {
    const coded = groups.flatMap((some, group) =>
      [...some, summary('', some, sum)].map((row) => row.with(0, group)),
    )
    expect((await read(coded)).sales).toEqual(rows.map((row) => row[2]))
    const rounded = [...rows, summary('Σ', rows, sum)].map((row) => row.with(2, Math.round(row[2])))
    expect((await read(rounded)).units).toHaveLength(rows.length)
  })
})

describe('rows of data that look like summaries stay', () => {
  const rows = shops(4, [20, 20, 20]).flat()
  const orders = [2, 3, 5, 1, 4, 2, 7, 1, 1, 3, 6, 2, 2, 9, 4].map((units, at) => [
    `No ${at}`,
    units * 13.37,
    units * 15.91,
  ])
  test.each(
    Object.entries({
      'a company named Total': rows.with(30, ['Total', 40, 212.5]),
      'a last row that is merely large': [...rows, ['Tokyo', 2800, 14_321.77]],
      'a row whose gaps were filled with means': rows.toSpliced(30, 0, summary('Ort 1', rows, mean)),
      'each row twice': rows.flatMap((row) => [row, row]),
      'doubling doses': range(14).map((at) => [`tube ${at}`, 2 ** at, 2 ** at / 4]),
      'even steps': range(7).map((at) => [`t${at}`, at * 1.37, at * 2.113]),
      'an order as large as the two before it': orders,
      'a running total': rows.map((row, at) =>
        row.with(2, sum(rows.slice(0, at + 1).map(([, units]) => units))),
      ),
      'rows of zeros at the end': [...rows, ...range(4).map(() => ['Ort 2', 0, 0])],
    }),
  )('%s', async (_, written) => expect((await read(written)).units).toHaveLength(written.length))

  test('small tables of small counts', async () => {
    const random = createRandom(5)
    const count = () => Math.floor(-3 * Math.log(1 - random()))
    for (const size of range(300).map((at) => 6 + (at % 40))) {
      const counts = range(size).map((row) => [`Ort ${row >> 2}`, count(), count()])
      expect((await read(counts)).units).toHaveLength(size)
    }
  })
})

test('the note names the lines, and the exported rows are the table’s', async () => {
  const contents = csv(below(shops(1, [10, 10]), sum))
  expect((await readContents(contents)).notes.map(withFlags).join()).toMatch(
    /Dropped 2 rows .* lines 12 \("Ort 0 Ergebnis"\) and 23 .*--totals keep/,
  )
  expect(await Array.fromAsync((await readOriginalCells(fileOf(contents), {})).rows)).toHaveLength(20)
})
