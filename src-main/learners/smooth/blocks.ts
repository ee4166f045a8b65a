import { remembered } from '../../compute/remembered.ts'
import { range, sum } from '../../compute/statistics.ts'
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
/** In a larger table each fit works them out anew, since every worker would hold them for every fold. */
const mostPositionsKept = 400_000

/** A block, and how hard the target pulls on each of its columns when they are alone. */
interface Candidate extends Block {
  pulls: number[]
}

function trainingValues({ data, train }: Sample, feature: number): Float64Array {
  const all = data.features[feature].values
  const values = new Float64Array(train.length)
  for (let row = 0; row < train.length; row++) values[row] = all[train[row]]
  return values
}

function candidateOf(sample: Sample, feature: number, basis: Basis, values: () => Float64Array): Candidate {
  const find = () => basis.positionsOf(values())
  const kept = sample.train.length * sample.data.features.length <= mostPositionsKept ? find() : null
  const block = { feature, basis, positions: () => kept ?? find() }
  const alone = new Design(sample.train.length, [block])
  const byScore = objectiveOf(sample).guess.slopes.map((slopes) => alone.transposedTimes(slopes))
  return { ...block, pulls: alone.places[0].map((place) => sum(byScore.map((pulls) => pulls[place] ** 2))) }
}

/** A slope in the shrunken level means of each score, in place of a column for each level. */
function manyLevelBlocks(sample: Sample, feature: number): Candidate[] {
  return tellingLevelMeans(sample, feature).map(({ byLevel, crossFitted }) => {
    const line = numberBasis(crossFitted, objectiveOf(sample).target.weights, 0)
    const termOf: Basis['termOf'] = (heightsAt) => {
      const term = line.termOf(heightsAt)
      const effectsOf = (mean: number) =>
        'slopes' in term ? term.slopes.map((slope) => slope * (mean - term.centre)) : term.gap
      const levels = range(byLevel.length - 1).map((level) => ({ level, effects: effectsOf(byLevel[level]) }))
      return { levels, gap: effectsOf(byLevel[levels.length]) }
    }
    return candidateOf(sample, feature, { ...line, termOf }, () => crossFitted)
  })
}

function blocksOf(sample: Sample, feature: number, bends: number): Candidate[] {
  const spec = sample.data.features[feature]
  if (hasManyLevels(spec)) return manyLevelBlocks(sample, feature)
  const values = trainingValues(sample, feature)
  const basis = spec.levels
    ? levelBasis(
        commonLevels(spec, sample.train).sort((a, b) => a - b),
        values.includes(NaN),
      )
    : numberBasis(values, objectiveOf(sample).target.weights, bends)
  return [candidateOf(sample, feature, basis, () => trainingValues(sample, feature))]
}

const knownBlocks = remembered<Sample, Map<string, Candidate[]>>(() => new Map())

const straightened = remembered((block: Candidate): Candidate => {
  const { columns, bends } = block.basis
  const basis = { ...block.basis, columns: columns.slice(0, -bends), bends: 0 }
  return { ...block, basis, pulls: block.pulls.slice(0, -bends) }
})

const strongestFirst = (blocks: Candidate[], strength: (block: Candidate) => number) =>
  blocks.toSorted((a, b) => strength(b) - strength(a))

/** A number gets up to `bends` bends. Where the work must be bounded, what the target pulls on least is left out. */
export function designOf(sample: Sample, features: readonly number[], bends: number): Design {
  const known = knownBlocks(sample)
  const all = shortlistOf(sample, features).flatMap((feature) => {
    const key = `${feature} ${sample.data.features[feature].levels ? 0 : bends}`
    if (!known.has(key)) known.set(key, blocksOf(sample, feature, bends))
    return known.get(key) as Candidate[]
  })
  const bent = all.filter(({ basis }) => basis.bends > 0)
  const surplus = new Set(
    strongestFirst(bent, ({ pulls, basis }) => sum(pulls.slice(-basis.bends))).slice(mostBent),
  )
  const blocks = all.map((block) => (surplus.has(block) ? straightened(block) : block))
  const rows = sample.train.length
  let room = Math.max(Math.cbrt(mostProducts), mostProducts / rows ** 2)
  const admitted = new Set(
    strongestFirst(blocks, ({ pulls }) => Math.max(0, ...pulls)).filter(
      ({ pulls }) => (room -= pulls.length) >= 0,
    ),
  )
  return new Design(
    rows,
    blocks.filter((block) => admitted.has(block)),
  )
}
