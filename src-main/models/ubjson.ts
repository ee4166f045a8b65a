// The libraries for UBJSON refuse its 64-bit integers or its typed arrays, and XGBoost writes both throughout.
import { textOf } from './runtime.ts'

/** Draft 12. As in `parseLooseJson`, NaN becomes null and an infinity a huge number. Throws on damage. */
export function parseUbjson(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let at = 0
  const advance = (size: number) => (at += size) - size
  const peek = () => String.fromCharCode(view.getUint8(at))
  const take = () => String.fromCharCode(view.getUint8(advance(1)))
  const skips = (marker: string) => peek() === marker && take() === marker
  const finite = (value: number) => (Number.isNaN(value) ? null : Math.max(-1e308, Math.min(1e308, value)))

  function length(): number {
    const count = value(take())
    if (typeof count === 'number' && count >= 0 && count <= bytes.length - at) return count
    throw new Error(`a length runs past the end, at byte ${at}`)
  }

  function text(): string {
    const size = length()
    return textOf(bytes.subarray(advance(size), at))
  }

  /** A container may declare its items' one type, and their count in place of its `end`. */
  function items<Item>(end: string, read: (next: () => unknown) => Item): Item[] {
    const type = skips('$') ? take() : null
    const count = skips('#') ? length() : null
    const next = () => value(type ?? take())
    const found: Item[] = []
    while (count === null ? !skips(end) : found.length < count) found.push(read(next))
    return found
  }

  const readers: Record<string, (() => unknown) | undefined> = {
    Z: () => null,
    T: () => true,
    F: () => false,
    i: () => view.getInt8(advance(1)),
    U: () => view.getUint8(advance(1)),
    I: () => view.getInt16(advance(2)),
    l: () => view.getInt32(advance(4)),
    L: () => Number(view.getBigInt64(advance(8))),
    d: () => finite(view.getFloat32(advance(4))),
    D: () => finite(view.getFloat64(advance(8))),
    C: take,
    S: text,
    '[': () => items(']', (next) => next()),
    '{': () => Object.fromEntries(items('}', (next) => [text(), next()])),
  }

  function value(marker: string): unknown {
    const read = readers[marker]
    if (read) return read()
    throw new Error(`byte ${at - 1} names no type`)
  }
  return value(take())
}
