import type { RowSource } from '../../../src-shared/api/cxplain.ts'
import type { ResultOf } from '../../../src-shared/api/index.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { countOf, formatNumber } from '../../../src-shared/format.ts'
import type { ImageShape } from '../../../src-shared/wrapping.ts'
import { columnsNamed } from '../../cxplain/cells.ts'
import { picturesOf } from '../../cxplain/pictures.ts'
import { textAt, wordsOf } from '../../cxplain/words.ts'
import { cellText } from '../../table/columns.ts'
import type { Column, Table } from '../../table/table.ts'
import type { Context } from '../context.ts'
import { variablesOf } from '../model/rows.ts'
import { appliedIn, explainedTable } from './applied.ts'
import { requireSaved } from './saved.ts'
import { folderImages } from './subject.ts'

export async function rowContent(
  source: RowSource,
  row: number,
  context: Context,
): Promise<ResultOf<'cxplain.content'>> {
  const { project } = context
  const { columns: names, explanation } = requireSaved(project)
  const { layout } = explanation
  const study = project.study()
  const applied = appliedIn(source, project)
  const table = applied?.table ?? (await explainedTable(context))
  if (row >= table.rows)
    throw badRequest(`There is no row ${row}: the table has ${countOf(table.rows, 'row')}, counted from 0.`)
  const columns = columnsNamed(table, names)
  const isSealed = !applied && study.sealed.tableRows.includes(row)
  const target = table.columns.find(({ name }) => name === study.setup.target)
  const truth = isSealed ? 'sealed for the test' : target && `${target.name} = ${shownCell(target, row)}`
  const label = [folderImages(table) && textAt(columns[0], row), truth].filter(Boolean).join(', ') || null
  const content = { row, label, cells: null, between: null, picture: null }
  if (layout.kind === 'text') return { ...content, between: betweenWords(textAt(columns[0], row)) }
  if (layout.kind === 'image')
    return { ...content, picture: await pictureOf(table, names, layout.shape, row) }
  const members = new Map(variablesOf(names, study).map((variable) => [variable.name, variable.columns]))
  const cells = layout.features.map((name) =>
    columnsNamed(table, members.get(name) ?? [])
      .map((column) => shownCell(column, row))
      .join(', '),
  )
  return { ...content, cells }
}

function shownCell(column: Column, row: number): string {
  const text = cellText(column, row)
  if (text === null) return 'missing'
  return column.kind === 'number' && !Number.isInteger(Number(text)) ? formatNumber(Number(text)) : text
}

function betweenWords(text: string): string[] {
  const words = wordsOf(text)
  const ends = [0, ...words.map((word) => word.start + word.text.length)]
  return ends.map((end, place) => text.slice(end, words[place]?.start))
}

/** Columns may hold pixels on any scale, so their image is stretched from its darkest value to its lightest. */
async function pictureOf(table: Table, names: string[], shape: ImageShape, row: number): Promise<string> {
  const { encodePng } = await import('../../table/images/image-file.ts')
  const pixels = picturesOf(table, names, shape).at(row)
  if (folderImages(table)) return encodePng(pixels, shape).toString('base64')
  const values = Array.from(pixels, (value) => value || 0)
  const [least, most] = [Math.min(...values), Math.max(...values)]
  return encodePng(
    values.map((value) => (255 * (value - least)) / (most - least || 1)),
    shape,
  ).toString('base64')
}
