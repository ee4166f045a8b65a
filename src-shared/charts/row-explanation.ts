// A row's explanation as pictures to save. The window shows the same as text and shapes, which can be read out and selected.
import type { GraphicComponentOption } from 'echarts'
import type { ExplainedRow, Layout } from '../api/cxplain.ts'
import { largest, shareAt } from '../explained-rows.ts'
import { formatNumber } from '../format.ts'
import { intervalBars, intervalBarsHeight } from './interval-bars.ts'
import type { Palette } from './palette.ts'
import { baseOption, heading, type SizedChart } from './parts.ts'

/** A saved picture's heading, and the line under it. */
export type Caption = [string, string]

export type ImageLayout = Extract<Layout, { kind: 'image' }>

/** `values` has one for each block, or none to show the picture alone. */
export interface BlockMap {
  title: string
  values: number[]
  hue: 'warm' | 'cool'
}

type Picture = NonNullable<Extract<GraphicComponentOption, { type?: 'image' }>['style']>['image']

export const heatColors = { warm: '#ffb000', cool: '#56c8ff' }

const top = 48
const usualWidth = 640

const label = (palette: Palette, text: string, x: number, y: number, fontSize = 12) => ({
  type: 'text' as const,
  x,
  y,
  z: 2,
  style: { text, fontSize, fontFamily: palette.font, fill: palette.text, verticalAlign: 'middle' as const },
})

function drawing(
  palette: Palette,
  caption: Caption,
  graphic: GraphicComponentOption[],
  width: number,
  height: number,
): SizedChart {
  return { option: { ...baseOption(palette), title: heading(palette, ...caption), graphic }, width, height }
}

export function rowBarsChart(
  palette: Palette,
  caption: Caption,
  names: string[],
  row: ExplainedRow,
  count: number,
): SizedChart {
  const shown = largest(row.value, count)
  const series = [
    { name: 'Share', color: palette.series[0], values: shown.map((feature) => shareAt(row, feature)) },
  ]
  const bars = intervalBars(
    palette,
    shown.map((feature) => names[feature]),
    series,
    'Share of importance',
  )
  return {
    option: {
      ...bars,
      title: heading(palette, ...caption),
      legend: undefined,
      grid: { ...baseOption(palette).grid, top },
    },
    width: usualWidth,
    height: intervalBarsHeight(shown.length, 1) + top,
  }
}

/** The blocks that have a value, in pixels of the image. */
export function litBlocks({ shape, block }: ImageLayout, values: number[]) {
  const across = Math.ceil(shape.width / block)
  const most = Math.max(...values)
  return values.flatMap((value, place) => {
    const [x, y] = [(place % across) * block, Math.floor(place / across) * block]
    const [width, height] = [Math.min(block, shape.width - x), Math.min(block, shape.height - y)]
    return value > 0 ? [{ x, y, width, height, value, opacity: (0.95 * value) / most }] : []
  })
}

export const mapSide = 224
const mapGap = 12

export function heatMapsChart(
  palette: Palette,
  caption: Caption,
  layout: ImageLayout,
  maps: BlockMap[],
  picture: Record<'plain' | 'grey', Picture> | null,
): SizedChart {
  const scale = mapSide / Math.max(layout.shape.width, layout.shape.height)
  const size = { width: scale * layout.shape.width, height: scale * layout.shape.height }
  const panels = maps.flatMap(({ title, values, hue }, place): GraphicComponentOption[] => {
    const [left, y] = [place * (mapSide + mapGap), top + 20]
    const isPlain = values.length === 0
    const image = isPlain ? picture?.plain : picture?.grey
    return [
      label(palette, isPlain ? title : `${title}: 0 to ${formatNumber(Math.max(...values))}`, left, top + 8),
      { type: 'rect', shape: { x: left, y, ...size }, style: { fill: '#000000' } },
      ...(image
        ? [{ type: 'image' as const, style: { image, x: left, y, ...size, opacity: isPlain ? 1 : 0.35 } }]
        : []),
      ...litBlocks(layout, values).map((lit) => ({
        type: 'rect' as const,
        shape: {
          x: left + scale * lit.x,
          y: y + scale * lit.y,
          width: scale * lit.width,
          height: scale * lit.height,
        },
        style: { fill: heatColors[hue], opacity: lit.opacity },
      })),
    ]
  })
  return drawing(
    palette,
    caption,
    panels,
    Math.max(usualWidth, maps.length * (mapSide + mapGap)),
    top + 24 + size.height,
  )
}

/** How strongly each word is marked, from 0 to 1. */
export function wordStrengths({ value }: ExplainedRow): number[] {
  const most = Math.max(...value)
  return value.map((share) => 0.65 * Math.sqrt(share / most))
}

export const wordSize = 16
const lineHeight = 28

export function wordsChart(
  palette: Palette,
  caption: Caption,
  row: ExplainedRow,
  between: string[],
  widthOf: (text: string) => number,
): SizedChart {
  const graphic: GraphicComponentOption[] = []
  let [x, y] = [0, top + wordSize / 2]
  function write(text: string, opacity = 0): void {
    const width = widthOf(text)
    if (opacity > 0)
      graphic.push({
        type: 'rect',
        shape: { x, y: y - wordSize / 2 - 3, width, height: wordSize + 6, r: 3 },
        style: { fill: heatColors.warm, opacity },
      })
    graphic.push(label(palette, text, x, y, wordSize))
    x += width
  }
  const gaps = between.map((text) => text.replace(/\s+/g, ' '))
  const strengths = wordStrengths(row)
  write(gaps[0])
  row.words?.forEach((word, place) => {
    if (x > 0 && x + widthOf(word + gaps[place + 1]) > usualWidth) [x, y] = [0, y + lineHeight]
    write(word, strengths[place])
    write(gaps[place + 1])
  })
  return drawing(palette, caption, graphic, usualWidth, y + lineHeight)
}
