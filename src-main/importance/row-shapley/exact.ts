import { shapleyWeights } from '../shapley-weights.ts'
import { differingVariables, type Game, type Mix } from './mixed-rows.ts'

function countBits(mask: number): number {
  let count = 0
  for (; mask !== 0; mask &= mask - 1) count++
  return count
}

/** The Shapley values of a game given by its value at every subset, as a bit mask. */
export function shapleyOfSubsets(values: Float64Array, variables: number): Float64Array {
  const weights = shapleyWeights(variables)
  const shares = new Float64Array(variables)
  const everyone = values.length - 1
  for (let subset = 0; subset < everyone; subset++) {
    const weight = weights[countBits(subset)]
    for (let absent = everyone ^ subset; absent !== 0; absent &= absent - 1) {
      const bit = absent & -absent
      shares[31 - Math.clz32(bit)] += weight * (values[subset | bit] - values[subset])
    }
  }
  return shares
}

/** Every subset against each background row. `finish` takes the row's values once the last mix is settled. */
export function* exactMixes(
  game: Game,
  row: number,
  background: number[],
  finish: (values: Float64Array) => void,
): Generator<Mix> {
  const values = new Float64Array(game.variables.length)
  for (const [place, reference] of background.entries()) {
    const differing = differingVariables(game, row, reference)
    yield {
      row,
      reference,
      size: 2 ** differing.length,
      write(variable, into, at, from, to, own, other) {
        const bit = differing.includes(variable) ? 1 << differing.indexOf(variable) : 0
        for (let subset = from; subset < to; subset++) into[at++] = subset & bit ? own : other
      },
      settle(predictions) {
        shapleyOfSubsets(predictions, differing.length).forEach(
          (share, index) => (values[differing[index]] += share / background.length),
        )
        if (place === background.length - 1) finish(values)
      },
    }
  }
}
