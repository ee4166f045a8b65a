// SheetJS builds a whole workbook in memory, so this writes the one sheet as a stream.
import { Readable, type PassThrough } from 'node:stream'
import { ZipFile } from 'yazl'
import { millisecondsPerDay } from '../../src-shared/days.ts'
import { tooLarge } from '../../src-shared/errors.ts'
import { formatCount } from '../../src-shared/format.ts'
import { dateText } from '../table/columns.ts'
import { rowChunks, type Cell, type OutputTable } from './cells.ts'

const limits = { rows: 1_048_576, columns: 16_384, 'characters in a cell': 32_767 }

function checkLimit(what: keyof typeof limits, count: number): void {
  if (count > limits[what])
    throw tooLarge(
      `An Excel sheet holds at most ${formatCount(limits[what])} ${what}. Save the table as CSV.`,
    )
}

const schemas = 'http://schemas.openxmlformats.org'
const main = `xmlns="${schemas}/spreadsheetml/2006/main"`
const relations = `${schemas}/officeDocument/2006/relationships`
const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

const contentType = (part: string, type: string) =>
  `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`

const relationships = (...targets: [type: string, target: string][]) =>
  `<Relationships xmlns="${schemas}/package/2006/relationships">${targets
    .map(
      ([type, target], at) =>
        `<Relationship Id="rId${at + 1}" Type="${relations}/${type}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`

/** Places in `cellXfs`. Excel's formats 14 and 22 follow the reader's own custom for dates. */
const style = { name: 1, day: 2, moment: 3 }

const fixedParts = {
  '[Content_Types].xml':
    `<Types xmlns="${schemas}/package/2006/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    `${contentType('workbook', 'sheet.main')}${contentType('worksheets/sheet1', 'worksheet')}${contentType('styles', 'styles')}</Types>`,
  '_rels/.rels': relationships(['officeDocument', 'xl/workbook.xml']),
  'xl/_rels/workbook.xml.rels': relationships(
    ['worksheet', 'worksheets/sheet1.xml'],
    ['styles', 'styles.xml'],
  ),
  'xl/workbook.xml': `<workbook ${main} xmlns:r="${relations}"><sheets><sheet name="Table" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  'xl/styles.xml':
    `<styleSheet ${main}><fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
    '<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf fontId="1" applyFont="1"/>' +
    '<xf numFmtId="14" applyNumberFormat="1"/><xf numFmtId="22" applyNumberFormat="1"/></cellXfs>' +
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}

const columnLetters = (column: number): string =>
  (column < 26 ? '' : columnLetters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26))

/** Excel spells what XML cannot hold as `_x0001_`, so text that looks like that is spelt too. */
const escaped = (text: string) =>
  text
    .replace(
      /(?![\t\n\r])[\p{Cc}\uFFFE\uFFFF]|_(?=x[\da-f]{4}_)/giu,
      (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    )
    .replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`)

const dayZero = Date.UTC(1899, 11, 30)
// Excel takes 1900 for a leap year, and knows nothing earlier.
const firstDate = Date.UTC(1900, 2, 1)

/** What follows a cell's reference. */
function cellXml(value: string | number | boolean | Date, isName: boolean): string {
  if (typeof value === 'boolean') return ` t="b"><v>${Number(value)}</v>`
  if (typeof value === 'number' && Number.isFinite(value)) return `><v>${value}</v>`
  if (value instanceof Date && value.getTime() >= firstDate) {
    const days = (value.getTime() - dayZero) / millisecondsPerDay
    return ` s="${Number.isInteger(days) ? style.day : style.moment}"><v>${days}</v>`
  }
  const text = value instanceof Date ? dateText(value.getTime()) : String(value)
  checkLimit('characters in a cell', text.length)
  return `${isName ? ` s="${style.name}"` : ''} t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is>`
}

async function* sheetXml(table: OutputTable): AsyncGenerator<string> {
  yield (
    `${declaration}<worksheet ${main}><sheetViews><sheetView workbookViewId="0">` +
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
    '<sheetFormatPr defaultColWidth="17" defaultRowHeight="15"/><sheetData>'
  )
  let line = 0
  yield* rowChunks(table, (row: Cell[]) => {
    checkLimit('rows', ++line)
    checkLimit('columns', row.length)
    const cells = row.map((cell, column) => {
      const value = (cell && typeof cell === 'object' ? cell.value : cell) ?? ''
      return value === '' ? '' : `<c r="${columnLetters(column)}${line}"${cellXml(value, line === 1)}</c>`
    })
    return `<row r="${line}">${cells.join('')}</row>`
  })
  yield '</sheetData></worksheet>'
}

/** A workbook of one sheet, whose cells have types and hold no formulas. */
export async function* xlsxChunks(table: OutputTable): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile()
  const output = zip.outputStream as PassThrough
  for (const [name, xml] of Object.entries(fixedParts)) zip.addBuffer(Buffer.from(declaration + xml), name)
  const sheet = Readable.from(sheetXml(table), { objectMode: false })
  sheet.on('error', (error) => output.destroy(error))
  zip.addReadStream(sheet, 'xl/worksheets/sheet1.xml', { compressionLevel: 1 })
  zip.end()
  yield* output
}
