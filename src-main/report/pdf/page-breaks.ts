// A heading is never left at the foot of a page: it goes with a short block, and asks for room before a long one.
import type { Content, Node } from 'pdfmake/interfaces.js'
import type { Block } from '../blocks.ts'
import { drawBlock } from './layout.ts'

const isTitle = (block: Block | undefined) => block?.kind === 'section' || block?.kind === 'heading'
const isShort = (block: Block) => block.kind === 'charts' || (block.kind === 'table' && block.rows.length < 7)

export function drawBlocks(blocks: Block[], width: number): Content[] {
  return blocks.flatMap((block, index) => {
    if (isTitle(block) && blocks[index + 1] && isShort(blocks[index + 1])) return []
    if (!isTitle(blocks[index - 1]) || !isShort(block)) return [drawBlock(block, width)]
    // The pair moves as one. A heading that asked for room as well would leave a blank page.
    const title = Object.assign(drawBlock(blocks[index - 1], width), { headlineLevel: undefined })
    return [{ stack: [title, drawBlock(block, width)], unbreakable: true }]
  })
}

export const pageBreakBefore = ({ headlineLevel, startPosition }: Node): boolean =>
  Boolean(headlineLevel) && startPosition.verticalRatio > 0.88
