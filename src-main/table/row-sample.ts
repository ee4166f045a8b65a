import { createRandom, deriveSeed, shuffle } from '../compute/random.ts'
import { range } from '../compute/statistics.ts'
import { takeRows, type Dataset } from './dataset.ts'

/** The dataset itself if it is small enough, and else a random sample of its rows, in their order. */
export function atMostRows(data: Dataset, rows: number, seed: number): Dataset {
  if (data.rows <= rows) return data
  const drawn = shuffle(range(data.rows), createRandom(deriveSeed(seed, 'row-sample')))
  return takeRows(data, Int32Array.from(drawn.slice(0, rows)).sort())
}
