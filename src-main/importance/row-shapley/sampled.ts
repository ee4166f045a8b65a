import { shuffle, type Random } from '../../compute/random.ts'
import { marginOf } from '../../evaluation/intervals.ts'
import { differingVariables, type Game, type Mix } from './mixed-rows.ts'

export interface Sampling {
  /** Orders of the variables for each background row; each is walked forwards and backwards. At least two. */
  orders: number
  level: number
  random: Random
}

/**
 * Every background row gets equally many orders, so the values sum to the prediction less the base exactly, and the
 * only error is that of the orders. `finish` takes the values followed by the half-widths of their intervals.
 */
export function* sampledMixes(
  game: Game,
  row: number,
  background: number[],
  { orders, level, random }: Sampling,
  finish: (valuesAndMargins: Float64Array) => void,
): Generator<Mix> {
  const variables = game.variables.length
  const [means, variances, fourths, sums, squares] = Array.from(
    { length: 5 },
    () => new Float64Array(variables),
  )

  function closeStratum(isLast: boolean): void {
    for (let variable = 0; variable < variables; variable++) {
      const spread = Math.max(0, squares[variable] - sums[variable] ** 2 / orders) / (orders - 1)
      means[variable] += sums[variable] / orders / background.length
      variances[variable] += spread / orders / background.length ** 2
      fourths[variable] += (spread / orders / background.length ** 2) ** 2
      sums[variable] = squares[variable] = 0
    }
    if (!isLast) return
    // Satterthwaite's degrees of freedom, since a few background rows can carry most of a variable's variance.
    const freedom = (variable: number) => ((orders - 1) * variances[variable] ** 2) / fourths[variable]
    const margins = variances.map((variance, variable) =>
      fourths[variable] > 0 ? marginOf(variance, freedom(variable) + 1, level) : 0,
    )
    finish(Float64Array.of(...means, ...margins))
  }

  for (const [place, reference] of background.entries()) {
    const differing = differingVariables(game, row, reference)
    const count = differing.length
    for (let drawn = 0; drawn < orders; drawn++) {
      const order = shuffle([...differing], random)
      const rank = new Int32Array(variables).fill(-1)
      order.forEach((variable, at) => (rank[variable] = at))
      // A loop of steps: the variables join in order, and then leave in the same order, which is the reverse walk.
      yield {
        row,
        reference,
        size: Math.max(1, 2 * count),
        write(variable, into, at, from, to, own, other) {
          into.fill(other, at, at + to - from)
          const [joins, leaves] = [
            Math.max(from, rank[variable] + 1),
            Math.min(to, count + rank[variable] + 1),
          ]
          if (joins < leaves) into.fill(own, at + joins - from, at + leaves - from)
        },
        settle(steps) {
          order.forEach((variable, at) => {
            const gain =
              (steps[at + 1] - steps[at] + steps[count + at] - steps[(count + at + 1) % (2 * count)]) / 2
            sums[variable] += gain
            squares[variable] += gain * gain
          })
          if (drawn === orders - 1) closeStratum(place === background.length - 1)
        },
      }
    }
  }
}
