import type { Feature } from '../../table/dataset.ts'
import { commonLevels } from '../trees/bins.ts'
import type { Term } from './terms.ts'

/** A sparse matrix with the same count of entries in every row. Column 0 is the intercept. */
export interface Design {
  rows: number
  columns: number
  perRow: number
  /** Each entry's column, rising within a row. */
  places: Int32Array
  entries: Float64Array
  /** The features' terms, given `width` coefficients for each column. */
  termsOf(coefficients: Float64Array, width: number): Term[]
}

interface Encoding {
  columns: number
  /** The column, counted from the feature's first, and the entry that stand for a value. */
  placeOf(value: number): number
  entryOf(value: number): number
  termOf(coefficientsOf: (column: number) => number[]): Term
}

/** Standardised. A gap takes the mean and has an effect of its own. */
function encodeNumber({ values }: Feature, train: Int32Array, weights: Float64Array): Encoding {
  let [total, centre, squares, gaps] = [0, 0, 0, 0]
  for (let i = 0; i < train.length; i++) {
    const value = values[train[i]]
    if (Number.isNaN(value)) gaps++
    else {
      const distance = value - centre
      centre += distance * (weights[i] / (total += weights[i]))
      squares += weights[i] * distance * (value - centre)
    }
  }
  const perUnit = squares > 0 ? Math.sqrt(total / squares) : 0
  return {
    columns: gaps > 0 ? 2 : 1,
    placeOf: (value) => (Number.isNaN(value) ? 1 : 0),
    entryOf: (value) => (Number.isNaN(value) ? 1 : (value - centre) * perUnit),
    termOf: (coefficientsOf) => ({
      centre,
      slopes: coefficientsOf(0).map((slope) => slope * perUnit),
      gap: gaps > 0 ? coefficientsOf(1) : coefficientsOf(0).fill(0),
    }),
  }
}

/** One-hot, with a last column for gaps. */
function encodeCategory(feature: Feature, train: Int32Array): Encoding {
  const levels = commonLevels(feature, train)
  const places = new Map(levels.map((level, place) => [level, place]))
  return {
    columns: levels.length + 1,
    placeOf: (value) => places.get(value) ?? levels.length,
    entryOf: () => 1,
    termOf: (coefficientsOf) => ({
      levels: levels.map((level, place) => ({ level, effects: coefficientsOf(place) })),
      gap: coefficientsOf(levels.length),
    }),
  }
}

export function designOf(features: Feature[], train: Int32Array, weights: Float64Array): Design {
  const perRow = features.length + 1
  const places = new Int32Array(train.length * perRow)
  const entries = new Float64Array(places.length).fill(1)
  let columns = 1
  const encoded = features.map((feature, index) => {
    const encoding = feature.levels ? encodeCategory(feature, train) : encodeNumber(feature, train, weights)
    const first = columns
    columns += encoding.columns
    for (let i = 0; i < train.length; i++) {
      places[i * perRow + index + 1] = first + encoding.placeOf(feature.values[train[i]])
      entries[i * perRow + index + 1] = encoding.entryOf(feature.values[train[i]])
    }
    return { encoding, first }
  })
  return {
    rows: train.length,
    columns,
    perRow,
    places,
    entries,
    termsOf: (coefficients, width) =>
      encoded.map(({ encoding, first }) =>
        encoding.termOf((column) =>
          Array.from({ length: width }, (_, k) => coefficients[k * columns + first + column]),
        ),
      ),
  }
}
