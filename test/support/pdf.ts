import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { extractText, getDocumentProxy } from 'unpdf'
import { scratchFolder } from './scratch.ts'

/** The open project's report, with the text of each page and of all. */
export async function reportOf(call, paper) {
  const { path } = await call('report.pdf', { path: join(scratchFolder(), 'report.pdf'), paper })
  const document = await getDocumentProxy(new Uint8Array(readFileSync(path)))
  const pages = (await extractText(document)).text.map((page) => page.replace(/\s+/g, ' '))
  return { document, pages, text: pages.join(' ') }
}
