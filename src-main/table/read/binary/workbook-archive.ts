// SheetJS parses every cell of a sheet and fails on some, so an archive's parts are trimmed on their way to it.
import { buffer } from 'node:stream/consumers'
import { fromBufferPromise } from 'yauzl'
import type { SourceFile } from '../grid.ts'
import { checkBytes, checkWorkbookBytes } from '../limits.ts'
import { unsavedFormula } from '../marks.ts'

/** Some programs give each tag a prefix. */
const tag = (name: string) => String.raw`(?:\w+:)?${name}`
const [row, cell, formula, value] = ['row', 'c', 'f', 'v'].map(tag)

const emptyRow = new RegExp(
  String.raw`<${row} (?=[^>]*\br=")[^>]*(?:/>|>(?:\s*<${cell} [^>]*(?:/>|></${cell}>))*\s*</${row}>)`,
  'g',
)

/** A sheet that is formatted down to its last row has a million of them. */
async function withoutEmptyRows(name: string, chunks: AsyncIterable<Buffer>): Promise<string> {
  let [kept, rest] = ['', '']
  for await (const chunk of chunks) {
    const xml = rest + chunk.toString('latin1')
    const lastRow = xml.lastIndexOf('row r="')
    const end = lastRow > 100 ? xml.lastIndexOf('<', lastRow) : xml.length
    kept += xml.slice(0, end).replace(emptyRow, '')
    rest = xml.slice(end)
    checkWorkbookBytes(name, kept.length)
  }
  return kept + rest.replace(emptyRow, '')
}

const formulaCell = new RegExp(
  String.raw`<(${cell})( [^>]*)?>\s*<${formula}\b[^>]*(?:/>|>[^<]*</${formula}>)\s*(?:<${value}\s*/>|<${value}\b[^>]*>([^<]*)</${value}>)?\s*</\1>`,
  'g',
)

/** A program that cannot calculate saves no result, or else 0 for every formula and a request to calculate them. */
function withUnsavedMarked(xml: string, asksToCalculate: boolean): string {
  const zerosAreStandIns =
    asksToCalculate && xml.matchAll(formulaCell).every(([, , , result]) => !result || result === '0')
  const mark = Buffer.from(unsavedFormula).toString('latin1')
  return xml.replace(formulaCell, (whole, name: string, attributes: string = '', result?: string) => {
    const isSaved = result ? !zerosAreStandIns : attributes.includes('t="str"') && !zerosAreStandIns
    return isSaved ? whole : `<${name}${attributes.replace(/ t="\w+"/, '')} t="str"><v>${mark}</v></${name}>`
  })
}

/** East Asian and Thai Excel number their own formats of dates and times, and store no code for them. */
const withCommonFormats = (styles: string) =>
  styles
    .replace(/(xf [^>]*numFmtId=")(?:2[7-9]|3[016]|5[0-8]|7[1-58])"/g, '$114"')
    .replace(/(xf [^>]*numFmtId=")(?:3[2-5]|7[679]|8[01])"/g, '$121"')

/** The archive's files by their paths. */
export async function workbookParts({ name, bytes }: SourceFile): Promise<Map<string, Buffer>> {
  const archive = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  const [parts, sheets] = [new Map<string, Buffer>(), new Map<string, string>()]
  let [unpacked, held] = [0, 0]
  for await (const entry of archive.eachEntry()) {
    const { fileName: path, uncompressedSize: size } = entry
    checkBytes(name, (unpacked += size))
    if (/worksheets\/[^/]*\.xml$/.test(path)) {
      const xml = await withoutEmptyRows(name, await archive.openReadStreamPromise(entry))
      checkWorkbookBytes(name, (held += xml.length))
      sheets.set(path, xml)
    } else {
      checkWorkbookBytes(name, (held += size))
      parts.set(path, await buffer(await archive.openReadStreamPromise(entry)))
    }
  }
  const styles = parts.get('xl/styles.xml')
  if (styles) parts.set('xl/styles.xml', Buffer.from(withCommonFormats(styles.toString())))
  const asksToCalculate = /fullCalcOnLoad="(?:1|true)"/.test(String(parts.get('xl/workbook.xml')))
  for (const [path, xml] of sheets)
    parts.set(path, Buffer.from(withUnsavedMarked(xml, asksToCalculate), 'latin1'))
  return parts
}
