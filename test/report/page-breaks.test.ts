import pdfmake from 'pdfmake'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { heading, text } from '../../src-main/report/blocks.ts'
import { mainFamily } from '../../src-main/report/pdf/fonts.ts'
import { drawBlocks, pageBreakBefore } from '../../src-main/report/pdf/page-breaks.ts'

pdfmake.setUrlAccessPolicy(() => false)
pdfmake.setLocalAccessPolicy(() => false)

const table = { kind: 'table', columns: [{ title: 'Cells', width: 1 }], rows: [['one']] }

test.each([
  ['a short table', table],
  ['text', text('Cells')],
])('a heading stays with %s wherever it falls, and leaves no page blank', async (_, block) => {
  for (const filled of range(12).map((step) => 425 + 6 * step)) {
    const document = pdfmake.createPdf({
      pageSize: { width: 400, height: 600 },
      defaultStyle: { font: mainFamily.name },
      content: [{ text: 'Top', margin: [0, 0, 0, filled] }, ...drawBlocks([heading('Title'), block], 300)],
      pageBreakBefore,
    })
    const pages = (await extractText(new Uint8Array(await document.getBuffer()))).text
    expect(pages.map((page) => page.trim())).not.toContain('')
    expect(pages.at(-1)).toMatch(/Title\s+Cells/)
  }
})
