import { defaultSetup } from '../../src-shared/setup.ts'
import { range } from '../../src-main/compute/statistics.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { buildDataset } from '../../src-main/table/build-dataset.ts'
import { cellText } from '../../src-main/table/columns.ts'
import { profileTable } from '../../src-main/table/profile.ts'
import { readTable } from '../../src-main/table/read/index.ts'
import { prepareStudyData } from '../../src-main/workbench/study.ts'

export const fileOf = (contents, name = 'table.csv') => ({ name, bytes: Buffer.from(contents) })

export const readContents = (contents, reading = {}) => readTable(fileOf(contents), reading)

/** Each column by name: numbers as numbers, the rest as text, and null for a gap. */
export const cellsOf = ({ rows, columns }) =>
  Object.fromEntries(
    columns.map((column) => [
      column.name,
      range(rows).map((row) => {
        const text = cellText(column, row)
        return text !== null && column.kind === 'number' ? Number(text) : text
      }),
    ]),
  )

/** A table from an object of columns, by way of a CSV file. */
export async function tableOf(columns) {
  const names = Object.keys(columns)
  const lines = [names, ...columns[names[0]].map((_, row) => names.map((name) => columns[name][row]))]
  return (await readContents(lines.map((cells) => cells.join(',')).join('\n'))).table
}

export const csvOfRows = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n')

/** A table from an object for each row. */
export const tableOfRows = async (rows) => (await readContents(csvOfRows(rows))).table

export const studyOf = (table, setup) => prepareStudyData({}, table, { ...defaultSetup, ...setup })

export const notesOf = (findings) => findings.map(({ text }) => withFlags(text)).join('\n')

export const build = (table, setup) => buildDataset(table, { ...defaultSetup, ...setup })

export const profile = (table, setup = {}) => profileTable(table, { ...defaultSetup, ...setup })

/** The flags of the columns that have any. */
export async function flagsOf(table, setup) {
  const { columns } = await profile(table, setup)
  return Object.fromEntries(
    columns.filter(({ flags }) => flags.length > 0).map(({ name, flags }) => [name, flags]),
  )
}
