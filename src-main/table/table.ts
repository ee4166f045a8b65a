import type { Images } from './images/images.ts'

/** NaN is missing. A date is milliseconds since 1970 in UTC. */
export interface NumberColumn {
  kind: 'number' | 'date'
  name: string
  values: Float64Array
}

/** Each code indexes `levels`; -1 is missing. */
export interface LevelColumn {
  kind: 'category' | 'text'
  name: string
  codes: Int32Array
  levels: string[]
  /** For a folder of pictures: one for each level. */
  images?: Images
}

export type Column = NumberColumn | LevelColumn

/** A file's typed columns. Names are unique. */
export interface Table {
  rows: number
  columns: Column[]
}
