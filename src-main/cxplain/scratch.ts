/**
 * Gives a view of the same array each time, grown as needed. Shared memory is collected so late that a new array
 * for each batch would hold gigabytes.
 */
export function createScratch<Values extends Float64Array | Float32Array | Int32Array>(
  allocate: (length: number) => Values,
): (length: number) => Values {
  let held = allocate(0)
  return (length) => {
    if (length > held.length) held = allocate(length)
    return held.subarray(0, length) as Values
  }
}
