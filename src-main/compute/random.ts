/** A seeded stream of uniform numbers in [0, 1). */
export type Random = () => number

function scramble(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x21f0aaad)
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
  return (mixed ^ (mixed >>> 15)) >>> 0
}

/** A seed of its own for each purpose, so that no result depends on the order in which work is done. */
export function deriveSeed(seed: number, ...purpose: (string | number)[]): number {
  let state = scramble(seed + 0x9e3779b9)
  for (const character of purpose.join('\u001f'))
    state = scramble(state + 0x9e3779b9) ^ character.charCodeAt(0)
  return scramble(state)
}

/** The small fast counter generator, sfc32. */
export function createRandom(seed: number): Random {
  const state = Int32Array.of(deriveSeed(seed, 0), deriveSeed(seed, 1), deriveSeed(seed, 2), 1)
  return () => {
    const drawn = (state[0] + state[1] + state[3]++) | 0
    state[0] = state[1] ^ (state[1] >>> 9)
    state[1] = state[2] + (state[2] << 3)
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + drawn
    return (drawn >>> 0) / 0x1_0000_0000
  }
}

export const randomIndex = (random: Random, count: number): number => Math.floor(random() * count)

/** Box–Muller. */
export const randomNormal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())

/** Fisher–Yates, in place. */
export function shuffle<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  random: Random,
): Items {
  for (let i = items.length - 1; i > 0; i--) {
    const j = randomIndex(random, i + 1)
    const moved = items[i]
    items[i] = items[j]
    items[j] = moved
  }
  return items
}

/** Counts the arrivals of a unit-rate process before `mean`, so it takes about that many draws. */
export function randomPoisson(random: Random, mean: number): number {
  let count = 0
  for (let left = mean; (left += Math.log(1 - random())) > 0;) count++
  return count
}
