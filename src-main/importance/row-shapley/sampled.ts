import { shuffle, type Random } from '../../compute/random.ts'
import { marginOf } from '../intervals.ts'
import { differingPlayers, type Game, type Mix } from './mixed-rows.ts'

export interface Sampling {
  /** Orders of the players for each background row; each is walked forwards and backwards. At least two. */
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
  const players = game.players.length
  const [means, variances, fourths, sums, squares] = Array.from(
    { length: 5 },
    () => new Float64Array(players),
  )

  function closeStratum(isLast: boolean): void {
    for (let player = 0; player < players; player++) {
      const spread = Math.max(0, squares[player] - sums[player] ** 2 / orders) / (orders - 1)
      means[player] += sums[player] / orders / background.length
      variances[player] += spread / orders / background.length ** 2
      fourths[player] += (spread / orders / background.length ** 2) ** 2
      sums[player] = squares[player] = 0
    }
    if (!isLast) return
    // Satterthwaite's degrees of freedom, since a few background rows can carry most of a player's variance.
    const freedom = (player: number) => ((orders - 1) * variances[player] ** 2) / fourths[player]
    const margins = variances.map((variance, player) =>
      fourths[player] > 0 ? marginOf(variance, freedom(player) + 1, level) : 0,
    )
    finish(Float64Array.of(...means, ...margins))
  }

  for (const [place, reference] of background.entries()) {
    const differing = differingPlayers(game, row, reference)
    const count = differing.length
    for (let drawn = 0; drawn < orders; drawn++) {
      const order = shuffle([...differing], random)
      const rank = new Int32Array(players).fill(-1)
      order.forEach((player, at) => (rank[player] = at))
      // A loop of steps: the players join in order, and then leave in the same order, which is the reverse walk.
      yield {
        row,
        reference,
        size: Math.max(1, 2 * count),
        write(player, into, at, from, to, own, other) {
          into.fill(other, at, at + to - from)
          const [joins, leaves] = [Math.max(from, rank[player] + 1), Math.min(to, count + rank[player] + 1)]
          if (joins < leaves) into.fill(own, at + joins - from, at + leaves - from)
        },
        settle(steps) {
          order.forEach((player, at) => {
            const gain =
              (steps[at + 1] - steps[at] + steps[count + at] - steps[(count + at + 1) % (2 * count)]) / 2
            sums[player] += gain
            squares[player] += gain * gain
          })
          if (drawn === orders - 1) closeStratum(place === background.length - 1)
        },
      }
    }
  }
}
