import { init } from 'echarts'
import type { Content, CustomTableLayout } from 'pdfmake/interfaces.js'
import { lightPalette } from '../../../src-shared/charts/palette.ts'
import { withSafeNames } from '../../../src-shared/charts/parts.ts'
import type { Block, Chart, TableColumn } from '../blocks.ts'
import { typesetLabels } from './chart-labels.ts'
import { mainFamily } from './fonts.ts'
import { typeset } from './typeset.ts'

export const palette = { ...lightPalette, font: mainFamily.name }

const pointsPerPixel = 0.66
const cellPadding = 4
const labelWidth = 130
const bulletWidth = 12
// A row that must stay whole is lost if it is taller than a page.
const longestWholeCell = 600

export const bodySize = 9.5

/** Every text goes through here, since any may hold the analyst's names. `width` is that of its lines. */
export const drawText = (text: string, width: number, fontSize = bodySize) => ({
  text: typeset(text, width / fontSize),
  fontSize,
})

function drawChart({ option, height }: Chart, width: number): Content {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: width / pointsPerPixel, height })
  chart.setOption(withSafeNames(option(palette)))
  const svg = typesetLabels(chart.renderToSVGString())
  chart.dispose()
  return { svg, width, font: mainFamily.name }
}

const ruled = (headRule: number): CustomTableLayout => ({
  hLineWidth: (line) => (line === 0 ? 0 : line === 1 ? headRule : 0.4),
  hLineColor: (line) => (line === 1 && headRule > 0.4 ? palette.neutral : palette.line),
  vLineWidth: () => 0,
  paddingLeft: () => cellPadding,
  paddingRight: () => cellPadding,
  paddingTop: () => 2.5,
  paddingBottom: () => 1.5,
})

/** Widths are fixed, since a flexible column grows past the page for a long name and does not wrap it. */
function drawTable(columns: TableColumn[], rows: string[][], width: number): Content {
  const unit = width / columns.reduce((total, column) => total + column.width, 0)
  const widths = columns.map((column) => column.width * unit - 2 * cellPadding)
  const cell = (text: string, column: number) => ({
    ...drawText(text, widths[column], 8),
    alignment: columns[column].figures ? ('right' as const) : ('left' as const),
  })
  const head = columns.map(({ title }, column) => ({
    ...cell(title, column),
    bold: true,
    color: palette.muted,
  }))
  const rowsStayWhole = rows.every((row) => row.every((text) => text.length < longestWholeCell))
  const table = {
    headerRows: 1,
    keepWithHeaderRows: rowsStayWhole ? 1 : 0,
    dontBreakRows: rowsStayWhole,
    widths,
    body: [head, ...rows.map((row) => row.map(cell))],
  }
  return {
    table,
    layout: ruled(0.8),
    margin: [0, 4, 0, 8],
    unbreakable: rowsStayWhole && rows.length < 7,
  }
}

function drawFacts(rows: [string, string][], width: number): Content {
  const widths = [labelWidth, width - labelWidth].map((outer) => outer - 2 * cellPadding)
  const body = rows.map(([label, value]) => [
    { ...drawText(label, widths[0], 9), color: palette.muted },
    drawText(value, widths[1], 9),
  ])
  return { table: { widths, body }, layout: ruled(0.4), margin: [0, 2, 0, 8] }
}

const drawWarning = (text: string, width: number): Content => ({
  table: { widths: [width - 18], body: [[{ ...drawText(text, width - 18, 9), fillColor: '#fdf3dc' }]] },
  layout: {
    hLineWidth: () => 0,
    vLineWidth: (line) => (line === 0 ? 2 : 0),
    vLineColor: () => palette.series[1],
    paddingLeft: () => 8,
    paddingRight: () => 8,
    paddingTop: () => 5,
    paddingBottom: () => 3,
  },
  margin: [0, 0, 0, 6],
})

/** `width` is the page's, within its margins. */
export function drawBlock(block: Block, width: number): Content {
  switch (block.kind) {
    case 'section':
      return {
        ...drawText(block.text, width, 14),
        headlineLevel: 1,
        outline: true,
        outlineText: block.text,
        bold: true,
        color: palette.series[0],
        margin: [0, 16, 0, 6],
      }
    case 'heading':
      return { ...drawText(block.text, width, 10.5), headlineLevel: 2, bold: true, margin: [0, 8, 0, 4] }
    case 'lead':
      return { ...drawText(block.text, width, 11.5), margin: [0, 0, 0, 8] }
    case 'text':
      return { ...drawText(block.text, width), margin: [0, 0, 0, 6] }
    case 'aside':
      return { ...drawText(block.text, width, 8), color: palette.muted, margin: [0, 0, 0, 4] }
    case 'warning':
      return drawWarning(block.text, width)
    case 'list':
      return {
        ul: block.items.map((text) => ({ ...drawText(text, width - bulletWidth, 9), margin: [0, 0, 0, 3] })),
        fontSize: 9,
        margin: [0, 0, 0, 4],
      }
    case 'facts':
      return drawFacts(block.rows, width)
    case 'table':
      return drawTable(block.columns, block.rows, width)
    case 'charts':
      return {
        columns: block.charts.map((chart) => drawChart(chart, width / block.charts.length)),
        margin: [0, 2, 0, 6],
      }
  }
}
