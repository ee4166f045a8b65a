import type { Palette } from '../../src-shared/charts/palette.ts'
import type { ChartOption } from '../../src-shared/charts/parts.ts'
import type { TextTable } from '../../src-shared/present/tables.ts'

export interface Chart {
  option(palette: Palette): ChartOption
  /** In the window's pixels. */
  height: number
}

export interface TableColumn {
  title: string
  /** Relative to the other columns. */
  width: number
  figures?: boolean
}

/** What a report is made of, whatever draws it. */
export type Block =
  | { kind: 'section' | 'heading' | 'lead' | 'text' | 'aside' | 'warning'; text: string }
  | { kind: 'list'; items: string[] }
  | { kind: 'facts'; rows: [label: string, value: string][] }
  | { kind: 'table'; columns: TableColumn[]; rows: string[][] }
  | { kind: 'charts'; charts: Chart[] }

/** Blocks in order, among which any that does not apply is empty. */
export type Part = Block | Part[] | false | null | undefined | ''

export const blocksOf = (part: Part): Block[] =>
  Array.isArray(part) ? part.flatMap(blocksOf) : part ? [part] : []

export const section = (text: string): Block => ({ kind: 'section', text })
export const heading = (text: string): Block => ({ kind: 'heading', text })
export const lead = (text: string): Block => ({ kind: 'lead', text })
export const text = (text: string): Block => ({ kind: 'text', text })
export const aside = (text: string): Block => ({ kind: 'aside', text })
export const warning = (text: string): Block => ({ kind: 'warning', text })
export const list = (items: string[]): Part => items.length > 0 && { kind: 'list', items }

/** Values by their labels. An empty one is left out. */
export const facts = (values: Record<string, string | false | null | undefined>): Block => ({
  kind: 'facts',
  rows: Object.entries(values).filter((row): row is [string, string] => Boolean(row[1])),
})

/** Side by side. */
export const charts = (...charts: Chart[]): Block => ({ kind: 'charts', charts })

type Field<Row> = TableColumn & { cell(row: Row): string | undefined }

export const words = <Row>(title: string, width: number, cell: Field<Row>['cell']): Field<Row> => ({
  title,
  width,
  cell,
})

export const figures = <Row>(title: string, width: number, cell: Field<Row>['cell']): Field<Row> => ({
  ...words(title, width, cell),
  figures: true,
})

/** A column with nothing in it is left out. */
export function table<Row>(rows: readonly Row[], fields: Field<Row>[]): Part {
  const columns = fields.filter(({ cell }) => rows.some((row) => cell(row)))
  const cells = rows.map((row) => columns.map(({ cell }) => cell(row) ?? '–'))
  return rows.length > 0 && { kind: 'table', columns, rows: cells }
}

/** All but the columns in `wordsAt` hold figures. */
export const textTable = ({ headings, rows }: TextTable, widths: number[], wordsAt = [0]): Part =>
  table(
    rows,
    headings.map((title, at) =>
      (wordsAt.includes(at) ? words : figures)<string[]>(title, widths[at], (row) => row[at]),
    ),
  )
