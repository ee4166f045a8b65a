import { accumulate } from './vectors'

/** Takes a gradient back through relu, in place, and adds its column sums to the bias's gradient. */
export function gate(
  gradient: usize,
  activations: usize,
  biasGradient: usize,
  rows: usize,
  width: usize,
): void {
  const zero = f32x4.splat(0)
  const line = width << 2,
    end = rows * line
  for (let column: usize = 0; column < line; column += 16) {
    let total = v128.load(biasGradient + column)
    for (let at = column; at < end; at += line) {
      const passed = v128.and(v128.load(gradient + at), f32x4.gt(v128.load(activations + at), zero))
      v128.store(gradient + at, passed)
      total = f32x4.add(total, passed)
    }
    v128.store(biasGradient + column, total)
  }
}

/** out += scale · a. */
export function addScaled(out: usize, a: usize, count: usize, scale: f32): void {
  const factor = f32x4.splat(scale)
  for (let at: usize = 0; at < count << 2; at += 16) accumulate(out + at, factor, v128.load(a + at))
}

/** Copies the `lines` × 3 cells around each cell of `grid` into `patches`, or, going back, adds them to the grid. */
export function neighbourhoods(
  patches: usize,
  grid: usize,
  height: i32,
  width: i32,
  channels: i32,
  lines: i32,
  back: bool,
): void {
  const cell = channels << 2,
    reach = lines >> 1
  const zero = f32x4.splat(0)
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      for (let line = y - reach; line <= y + reach; line++, patches += 3 * cell) {
        const inside = line >= 0 && line < height
        const first = inside && x > 0 ? 0 : cell
        const end = !inside ? first : x < width - 1 ? 3 * cell : 2 * cell
        const from = grid + (line * width + x - 1) * cell
        if (back) {
          for (let at = first; at < end; at += 16)
            v128.store(from + at, f32x4.add(v128.load(from + at), v128.load(patches + at)))
          continue
        }
        for (let at = 0; at < first; at += 16) v128.store(patches + at, zero)
        for (let at = first; at < end; at += 16) v128.store(patches + at, v128.load(from + at))
        for (let at = end; at < 3 * cell; at += 16) v128.store(patches + at, zero)
      }
}

/** Adds `scale` times each cell of `fine` to the cell of `coarse` that covers it, or the other way round. */
export function exchange(
  fine: usize,
  coarse: usize,
  height: i32,
  width: i32,
  channels: i32,
  halved: bool,
  scale: f32,
  toFine: bool,
): void {
  const cell = channels << 2
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++, fine += cell) {
      const place: i32 = halved ? (y >> 1) * ((width + 1) >> 1) + (x >> 1) : 0
      const cover = coarse + place * cell
      inline.always(addScaled(toFine ? fine : cover, toFine ? cover : fine, channels, scale))
    }
}
