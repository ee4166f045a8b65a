import type { HeldOutTests } from './boosting-settings.ts'
import { floatsAt, integersAt, kernel, nodeField } from './kernel.ts'
import type { Search } from './tree-search.ts'

/**
 * Deep trees on the admitted inputs, for what no single split gives away, such as a small cluster that takes four cuts
 * to fence in. Each is grown without some rows and scored on them, and the running sum of those scores decides
 * whether it is added and whether another is tried. Where there is nothing to find, the fit is left as it was.
 */
export function heldOutSearch(tests: HeldOutTests, gains: Float64Array): Search {
  const evidenceFor: number[] = []
  kernel.setLeafRules(tests.minLeaf, tests.ridge, 0)
  kernel.setSearch(false, 0, 0, Infinity)
  return {
    next(_, output, unexplained, seed) {
      kernel.setGrowth(0, 0, tests.featureHeat, tests.cutHeat, seed)
      const count = kernel.growHeldOutTree(tests.depth, tests.heldShare)
      const merit = kernel.judgeTree(count, tests.ridge) - tests.toll
      const evidence = (evidenceFor[output] = Math.min(
        (evidenceFor[output] ?? 0) + merit,
        tests.mostEvidence,
      ))
      if (evidence < -tests.enoughEvidence) return 0
      if (evidence < tests.enoughEvidence) return 1
      const nodes = integersAt(kernel.nodes.value, count * nodeField.size)
      floatsAt('gains', count).forEach((gain, node) => {
        const input = nodes[node * nodeField.size + nodeField.feature]
        if (input >= 0) gains[input] += unexplained * gain
      })
      return count
    },
  }
}
