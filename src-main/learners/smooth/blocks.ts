import { remembered } from '../../compute/remembered.ts'
import { largestFirst, range, sum } from '../../compute/statistics.ts'
import { valuesAt } from '../../compute/values-at.ts'
import { hasManyLevels, tellingLevelMeans } from '../level-means.ts'
import type { Sample } from '../sample.ts'
import { commonLevels } from '../trees/bins.ts'
import { shortlistOf } from '../shortlist.ts'
import { levelBasis, numberBasis, type Basis } from './basis.ts'
import type { Block } from './design-kernel.ts'
import { Design } from './design.ts'
import { objectiveOf } from './objective.ts'

// The work of a fit grows as the cube of its width. These bound it on a table that is both wide and long.
const mostBent = 64
const mostProducts = 4e9
/** With fewer rows for each column, more bends cost much and tell nothing. */
const wideTable = { rowsPerColumn: 10, bends: 3 }
/** In a larger table each fit works them out anew, since every worker would hold them for every fold. */
const mostPositionsKept = 400_000

const trainingValues = ({ data, train }: Sample, feature: number) =>
  valuesAt(data.features[feature].values, train)

function blockOf(
  sample: Sample,
  feature: number,
  basis: Basis,
  values: () => Float64Array,
  found: Float64Array,
): Block {
  const kept = sample.train.length * sample.data.features.length <= mostPositionsKept ? found : null
  return { feature, basis, positions: () => kept ?? basis.positionsOf(values()) }
}

/** How hard the target pulls on each of a block's columns when they are alone. */
const pullsIn = remembered((sample: Sample) =>
  remembered((block: Block): number[] => {
    const alone = new Design(sample.train.length, [block])
    const byScore = objectiveOf(sample).guess.slopes.map((slopes) => alone.transposedTimes(slopes))
    return alone.places[0].map((place) => sum(byScore.map((pulls) => pulls[place] ** 2)))
  }),
)

/** A slope in the shrunken level means of each score, in place of a column for each level. */
function manyLevelBlocks(sample: Sample, feature: number): Block[] {
  return tellingLevelMeans(sample, feature).map(({ byLevel, crossFitted }) => {
    const { basis: line, positions } = numberBasis(crossFitted, objectiveOf(sample).target.weights, 0)
    const termOf: Basis['termOf'] = (heightsAt) => {
      const term = line.termOf(heightsAt)
      const effectsOf = (mean: number) =>
        'slopes' in term ? term.slopes.map((slope) => slope * (mean - term.centre)) : term.gap
      const levels = range(byLevel.length - 1).map((level) => ({ level, effects: effectsOf(byLevel[level]) }))
      return { levels, gap: effectsOf(byLevel[levels.length]) }
    }
    return blockOf(sample, feature, { ...line, termOf }, () => crossFitted, positions)
  })
}

function blocksOf(sample: Sample, feature: number, bends: number): Block[] {
  const spec = sample.data.features[feature]
  if (hasManyLevels(spec)) return manyLevelBlocks(sample, feature)
  const values = trainingValues(sample, feature)
  const { basis, positions } = spec.levels
    ? levelBasis(
        commonLevels(spec, sample.train).sort((a, b) => a - b),
        values,
      )
    : numberBasis(values, objectiveOf(sample).target.weights, bends)
  return [blockOf(sample, feature, basis, () => trainingValues(sample, feature), positions)]
}

const knownBlocks = remembered<Sample, Map<string, Block[]>>(() => new Map())

const straightened = remembered((block: Block): Block => {
  const { columns, bends } = block.basis
  return { ...block, basis: { ...block.basis, columns: columns.slice(0, -bends), bends: 0 } }
})

function strongestFirst(blocks: Block[], strength: (block: Block) => number): Block[] {
  return largestFirst(blocks.map(strength)).map((place) => blocks[place])
}

/** A number gets up to `mostBends` bends. Where the work must be bounded, what the target pulls on least is left out. */
export function designOf(sample: Sample, features: readonly number[], mostBends: number): Design {
  const isWide = sample.data.rows < wideTable.rowsPerColumn * sample.data.features.length
  const bends = isWide ? Math.min(mostBends, wideTable.bends) : mostBends
  const known = knownBlocks(sample)
  const all = shortlistOf(sample, features).flatMap((feature) => {
    const key = `${feature} ${sample.data.features[feature].levels ? 0 : bends}`
    if (!known.has(key)) known.set(key, blocksOf(sample, feature, bends))
    return known.get(key) as Block[]
  })
  const pullsOf = pullsIn(sample)
  const bent = all.filter(({ basis }) => basis.bends > 0)
  const pullOnBends = (block: Block) => sum(pullsOf(block).slice(-block.basis.bends))
  const surplus = new Set(bent.length > mostBent ? strongestFirst(bent, pullOnBends).slice(mostBent) : [])
  const blocks = all.map((block) => (surplus.has(block) ? straightened(block) : block))
  const rows = sample.train.length
  let room = Math.max(Math.cbrt(mostProducts), mostProducts / rows ** 2)
  if (sum(blocks.map(({ basis }) => basis.columns.length)) <= room) return new Design(rows, blocks)
  const admitted = new Set(
    strongestFirst(blocks, (block) => Math.max(0, ...pullsOf(block))).filter(
      ({ basis }) => (room -= basis.columns.length) >= 0,
    ),
  )
  return new Design(
    rows,
    blocks.filter((block) => admitted.has(block)),
  )
}
