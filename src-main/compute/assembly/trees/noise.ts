// Random numbers as pure functions of a seed, so that a draw does not depend on the draws before it.
const gumbelCount = 2048
const gumbels = memory.data((2048 + 256) * 4, 16)

export function mix(value: u32): u32 {
  const mixed = (value ^ (value >> 16)) * 0x21f0aaad
  return (mixed ^ (mixed >> 15)) * 0x735a2d97
}

export function beginNoise(): void {
  if (load<f32>(gumbels) !== 0) return
  for (let i = 0; i < gumbelCount + 256; i++) {
    const uniform = (<f64>(mix(mix(i + 1)) >> 22) + 0.5) / 1024
    store<f32>(gumbels + i * 4, <f32>(3 - Math.log(-Math.log(uniform))))
  }
}

/**
 * 256 f32 of Gumbel noise, shifted to be positive. The largest of several merits, each plus heat × noise, is a draw
 * in proportion to exp(merit / heat).
 */
export function gumbelsFrom(seed: u32): usize {
  return gumbels + (mix(seed) >> 21) * 4
}
