// Rows that each sum up the block above them. One alone may be chance, so the best chain of them is judged as a whole.
import {
  average,
  convincing,
  evidenceOf,
  extendRun,
  noMatch,
  startRun,
  total,
  type Moments,
} from './evidence.ts'
import type { Rows } from './rows.ts'

/** A longer block is found only by its label. */
const longestBlock = 2000
/** Between two blocks may stand a total of several, or a second statistic. A later pass finds those. */
const mostBetween = 2
const liveChains = 3
/** What each link costs beyond the choice of its place, so that chance does not add up along a chain. */
const linkCost = Math.log(20)

interface Chain {
  evidence: number
  /** The place after its last subtotal. */
  end: number
  /** The rows of its blocks. */
  covered: number
  previous: Chain | null
}

interface Block {
  chain: Chain
  start: number
  run: Moments[]
}

/** The chain that the row at `at` would make, as the subtotal of this block. */
function linked(table: Rows, rows: Int32Array, at: number, { chain, start, run }: Block): Chain | null {
  const link = (evidence: number) => ({
    evidence,
    end: at + 1,
    covered: chain.covered + at - start,
    previous: chain,
  })
  const found = evidenceOf(table, rows[at], (column) => run[column], [total, average])
  if (found === noMatch) return null
  if (at - start === 1) {
    // The subtotal of one row repeats it. That proves nothing, and costs nothing in a chain.
    const repeats = table.figures.every(
      ({ values }) => Number.isNaN(values[rows[at]]) || values[rows[at]] === values[rows[start]],
    )
    return repeats ? link(chain.evidence) : null
  }
  const evidence = chain.evidence + found - linkCost - Math.log(at - chain.end)
  return found > 1 && evidence > -convincing ? link(evidence) : null
}

const bestFirst = (a: Chain, b: Chain) => b.evidence - a.evidence || b.end - a.end

export function subtotals(table: Rows, rows: Int32Array): number[] {
  const blocksAfter = (chain: Chain) =>
    Array.from({ length: 1 + mostBetween }, (_, between) => ({
      chain,
      start: chain.end + between,
      run: startRun(table),
    }))
  let best: Chain = { evidence: 0, end: 0, covered: 0, previous: null }
  let blocks = blocksAfter(best)
  let group: Block | null = null
  for (let at = 0; at < rows.length; at++) {
    const startsGroup = table.groups !== null && table.groups[rows[at]] !== table.groups[rows[at - 1]]
    const ended = group && startsGroup && at - group.start > 1 ? [...blocks, group] : blocks
    let chain: Chain | null = null
    for (const block of ended) {
      const longer = block.start < at ? linked(table, rows, at, block) : null
      if (longer && longer.evidence > (chain?.evidence ?? noMatch)) chain = longer
    }
    if (chain) {
      if (chain.evidence >= best.evidence) best = chain
      const kept = [...new Set(blocks.map((block) => block.chain))].sort(bestFirst).slice(0, liveChains)
      blocks = [...blocks.filter((block) => kept.includes(block.chain)), ...blocksAfter(chain)]
    }
    if (blocks.length > 0 && at - blocks[0].start > longestBlock) blocks.shift()
    if (startsGroup) group = best.end > at ? null : { chain: best, start: at, run: startRun(table) }
    for (const block of blocks) if (block.start <= at) extendRun(block.run, table, rows[at])
    if (group) extendRun(group.run, table, rows[at])
  }
  const found: number[] = []
  for (let chain = best; chain.previous; chain = chain.previous) found.push(rows[chain.end - 1])
  // An order of 5 after orders of 2 and 3 is their sum in every column. Subtotals stand out, or run through the table.
  const isLayout =
    2 * (best.covered + found.length) >= rows.length || found.every((row) => table.oddness[row] > 0)
  return best.evidence > convincing && isLayout ? found : []
}
