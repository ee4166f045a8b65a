/** By the size s of a subset that lacks a player: s! (players − s − 1)! / players! */
export function shapleyWeights(players: number): Float64Array {
  const weights = new Float64Array(players)
  weights[0] = 1 / players
  for (let size = 1; size < players; size++) weights[size] = (weights[size - 1] * size) / (players - size)
  return weights
}
