import type { RowShapley } from '../api/model.ts'
import { formatChange, formatNumber } from '../format.ts'
import { predictedName } from '../present/model.ts'
import type { ImageShape } from '../wrapping.ts'
import type { Palette } from './palette.ts'
import { baseOption, heading, tooltip, type ChartOption } from './parts.ts'
import { rowHeading } from './waterfall.ts'

const side = 196
const top = 52

export const shapleyMapHeight = top + side + 48

/** A pixel's channels lie side by side, and are added up. */
const byPixel = (values: number[], { channels }: ImageShape) =>
  Array.from({ length: values.length / channels }, (_, pixel) =>
    values.slice(pixel * channels, (pixel + 1) * channels).reduce((total, value) => total + value),
  )

/** A row's image beside its values; without a row, the mean image beside the mean size of the values. */
export function shapleyMap(
  palette: Palette,
  result: RowShapley,
  shape: ImageShape,
  row?: RowShapley['rows'][number],
): ChartOption {
  const { height, width } = shape
  const shown = row ? [row] : result.rows
  const brightness = byPixel(
    result.features.map((_, place) => shown.reduce((total, { cells }) => total + Number(cells[place]), 0)),
    shape,
  )
  const values = byPixel(row?.value ?? result.meanAbsolute, shape)
  const reach = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1
  const scale = side / Math.max(height, width)
  const axes = (length: number) =>
    [0, 1].map((gridIndex) => ({
      gridIndex,
      type: 'category' as const,
      show: false,
      data: [...Array(length).keys()],
    }))
  const about = row
    ? `The ${predictedName(result)} is ${formatNumber(row.prediction)}, and ${formatNumber(result.base)} on average`
    : `Mean size of each pixel’s effect on the ${predictedName(result)}`
  return {
    ...baseOption(palette),
    title: heading(palette, row ? rowHeading(result, row) : result.model, about),
    grid: [0, 1].map((place) => ({
      left: place * (side + 12),
      top,
      width: scale * width,
      height: scale * height,
    })),
    xAxis: axes(width),
    yAxis: axes(height).map((axis) => ({ ...axis, inverse: true })),
    tooltip: tooltip(palette, ({ dataIndex }) => [
      `y${Math.floor(dataIndex / width)} x${dataIndex % width}`,
      formatChange(values[dataIndex]),
    ]),
    visualMap: [
      {
        seriesIndex: 0,
        show: false,
        min: brightness.reduce((a, b) => Math.min(a, b)),
        max: brightness.reduce((a, b) => Math.max(a, b)),
        inRange: { color: ['#000000', '#ffffff'] },
      },
      {
        seriesIndex: 1,
        min: row ? -reach : 0,
        max: reach,
        orient: 'horizontal',
        left: side + 12,
        bottom: 4,
        padding: 0,
        itemWidth: 10,
        itemHeight: 100,
        hoverLink: false,
        text: [formatChange(reach), row ? formatChange(-reach) : '0'],
        textStyle: { color: palette.muted, fontFamily: palette.font },
        inRange: { color: palette.diverging.slice(row ? 0 : 1) },
      },
    ],
    series: [brightness, values].map((own, place) => ({
      type: 'heatmap',
      xAxisIndex: place,
      yAxisIndex: place,
      progressive: 0,
      data: own.map((value, pixel) => [pixel % width, Math.floor(pixel / width), value]),
    })),
  }
}
