import { featureField, floatsAt, integersAt, kernel, nodeField } from './kernel.ts'

/**
 * Clamps the steps of the kernel's tree so that it is monotone. The kernel sees only that the two sides of a split are
 * in order, and later splits can carry a leaf across. So, as in XGBoost, each side keeps to its half of the range.
 */
export function clampToDirections(nodeCount: number, inputCount: number): void {
  const nodes = integersAt(kernel.nodes.value, nodeCount * nodeField.size)
  const inputs = integersAt(kernel.features.value, inputCount * featureField.size)
  const steps = floatsAt('values', nodeCount)
  function clamp(index: number, low: number, high: number): void {
    const held = (node: number) => Math.max(low, Math.min(high, steps[node]))
    steps[index] = held(index)
    const node = nodes.subarray(index * nodeField.size)
    if (node[nodeField.feature] < 0) return
    const input = inputs.subarray(node[nodeField.feature] * featureField.size)
    const splitsOffGaps = node[nodeField.cut] === 0 || node[nodeField.cut] >= input[featureField.binCount] - 1
    const direction = splitsOffGaps ? 0 : input[featureField.direction]
    const left = node[nodeField.left]
    const middle = (held(left) + held(left + 1)) / 2
    clamp(left, direction < 0 ? middle : low, direction > 0 ? middle : high)
    clamp(left + 1, direction > 0 ? middle : low, direction < 0 ? middle : high)
  }
  clamp(0, -Infinity, Infinity)
}
