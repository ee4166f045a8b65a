// Each block's penalty is the inverse of a prior variance, which MacKay's updates move to where the evidence is largest.
// That needs no inner folds. Slopes and bends are tuned apart.
import { remembered } from '../../compute/remembered.ts'
import { sum } from '../../compute/statistics.ts'
import type { Design } from './design.ts'

/** Columns that share one variance. */
type Group = number[]

/** A block's own evidence is weighed against so many degrees of freedom at the variance that its kind has in common. */
const pooling = 2
const bendShare = 0.1
const unpenalised = 1e8

/** The groups of slopes, and those of bends. */
export const groupsOf = remembered(({ places, blocks }: Design): Group[][] => {
  const straight = (block: number) => places[block].length - blocks[block].basis.bends
  return [
    places.map((own, block) => own.slice(0, straight(block))),
    places.map((own, block) => own.slice(straight(block))),
  ].map((groups) => groups.filter((group) => group.length > 0))
})

/** `unit` is the variance of a score at which the columns together would explain about as much as they leave. */
export function firstVariances(design: Design, unit: number): Float64Array {
  const each = unit / Math.min(design.blocks.length, design.rows)
  const variances = new Float64Array(design.width).fill(each).with(0, 1e6)
  for (const column of groupsOf(design)[1].flat()) variances[column] *= bendShare
  return variances
}

function sumOver(group: Group, values: Float64Array): number {
  let total = 0
  for (const column of group) total += values[column]
  return total
}

export const sumOverAll = (groups: Group[], values: Float64Array): number =>
  sum(groups.map((group) => sumOver(group, values)))

/** What a fit says of its own penalties, for each column. */
export interface Evidence {
  variances: Float64Array
  /** Of the coefficients, in units of the dispersion. */
  squares: Float64Array
  /** The degrees of freedom that it uses. */
  freedom: Float64Array
}

/** For slopes and for bends. Pooled through the precisions, so that a few strong columns do not loosen all the idle ones. */
export const commonVariances = (design: Design, { variances, squares, freedom }: Evidence): number[] =>
  groupsOf(design).map((groups) => {
    const typical = groups.length / sum(groups.map(([column]) => 1 / variances[column]))
    const shown = sum(groups.map((group) => sumOver(group, squares) / variances[group[0]]))
    return (typical * shown) / sumOverAll(groups, freedom) || 0
  })

export function nextVariances(design: Design, { variances, squares, freedom }: Evidence, common: number[]) {
  const next = variances.slice()
  const least = 1e-4 / design.rows / design.width
  groupsOf(design).forEach((groups, kind) => {
    for (const group of groups) {
      const variance =
        (sumOver(group, squares) + pooling * common[kind]) / (sumOver(group, freedom) + pooling)
      for (const column of group) next[column] = Math.min(Math.max(variance, least), unpenalised)
    }
  })
  return next
}
