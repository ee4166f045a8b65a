import { createRandom, randomIndex, randomNormal } from '../../src-main/compute/random.ts'
import { csvFile } from '../support/scratch.ts'

function generate(name, rows, seed, makeRow) {
  const random = createRandom(seed)
  const draw = {
    uniform: random,
    normal: () => randomNormal(random),
    pick: (items) => items[randomIndex(random, items.length)],
  }
  const records = Array.from({ length: rows }, (_, row) => makeRow(draw, row))
  const cell = (value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value)
  return csvFile(
    Object.fromEntries(
      Object.keys(records[0]).map((key) => [key, records.map((record) => cell(record[key]))]),
    ),
    name,
  )
}

/** The price rests on the first two columns. The third is a noisy copy of the first, and the rest are noise. */
export const houses = (names = ['area', 'age', 'rooms', 'door', 'moon'], rows = 300) =>
  generate('houses.csv', rows, 1, ({ normal }) => {
    const [area, age] = [normal(), normal()]
    const values = [area, age, area + 0.3 * normal()]
    return {
      ...Object.fromEntries(names.map((name, index) => [name, values[index] ?? normal()])),
      price: 3 * area - 2 * age + 0.5 * normal(),
    }
  })

/** Like the adult census table: `relationship` gives `sex` away, and 99999 is a code in `capital-gain`. */
export const census = (seed, occupations = ['Sales', 'Craft', 'Clerical', '?']) =>
  generate(`census-${seed}.csv`, 700, seed, ({ uniform, normal, pick }, row) => {
    const sex = pick(['Female', 'Male', 'Male'])
    const married = uniform() < (sex === 'Male' ? 0.7 : 0.3)
    const schooling = pick([9, 10, 12, 13, 16])
    const odds = (married ? 1.6 : -2) + 0.7 * (schooling - 13)
    return {
      age: Math.round(20 + 45 * uniform()),
      'education-num': schooling,
      occupation: pick(occupations),
      relationship: married ? (sex === 'Male' ? 'Husband' : 'Wife') : 'Not-in-family',
      sex,
      'capital-gain': row % 50 === 0 ? 99999 : Math.round(900 * Math.abs(normal())),
      income: uniform() < 1 / (1 + Math.exp(-odds)) ? '>50K' : '<=50K',
    }
  })

/** Like the arrhythmia table: wide, with gaps, a constant column, rare classes and a height of 780 cm. */
export const clinic = () =>
  generate('clinic.csv', 320, 3, ({ uniform, normal, pick }, row) => {
    const diagnosis = row < 3 ? 15 : pick([1, 1, 1, 2, 6, 10])
    const leads = ['DI', 'DII', 'AVR', 'V1', 'V2'].flatMap((lead) =>
      ['q', 'r', 's', 't', 'p', 'jj', 'qrsa', 'qrsta', 'deflections'].map((wave) => [
        `${lead}_${wave}`,
        normal(),
      ]),
    )
    return {
      height: row === 7 ? 780 : Math.round(168 + 9 * normal()),
      qrs_duration: Math.round((diagnosis === 2 || diagnosis === 10 ? 125 : 85) + 9 * normal()),
      heart_rate: Math.round((diagnosis === 6 ? 48 : 78) + 6 * normal()),
      angle_j: uniform() < 0.8 ? '?' : Math.round(90 * normal()),
      ragged: 0,
      ...Object.fromEntries(leads),
      class: diagnosis,
    }
  })
