import type { CustomSeriesOption, EChartsOption } from 'echarts'
import type { Estimate } from '../estimate.ts'
import { formatNumber } from '../format.ts'
import type { Palette } from './palette.ts'
import { cutMiddle, shortNames } from './short-names.ts'

export type ChartOption = EChartsOption

export interface SizedChart {
  option: ChartOption
  width: number
  height: number
}

/** What every chart starts from. */
export const baseOption = (palette: Palette) =>
  ({
    animation: false,
    backgroundColor: palette.background,
    color: palette.series,
    textStyle: { fontFamily: palette.font, color: palette.text },
    grid: { left: 4, right: 16, top: 36, bottom: 4, outerBoundsMode: 'same', outerBoundsContain: 'all' },
  }) satisfies ChartOption

/** ECharts keys plain objects by names and texts, where `__proto__` or `hasOwnProperty` would break every later chart. */
const asKey = (text: string) => (text in Object.prototype ? `${text}\u200a` : text)

/** Every chart is drawn through this, since a series may be named by the analyst. */
export const withSafeNames = (option: ChartOption): ChartOption => ({
  ...option,
  series: [option.series ?? []]
    .flat()
    .map((one) => (typeof one.name === 'string' ? { ...one, name: asKey(one.name) } : one)),
})

export const shorten = (text: string, longest: number): string => asKey(cutMiddle(text, longest))

function labeller(names: readonly string[], longest: number): (name: string) => string {
  const short = shortNames(names, longest)
  return (name) => asKey(short(name))
}

/** Says in the picture itself what it shows, since a saved one leaves its card behind. */
export const heading = (palette: Palette, text: string, subtext = '') =>
  ({
    left: 0,
    top: 0,
    padding: [2, 0],
    itemGap: 6,
    text: shorten(text, 64),
    subtext: shorten(subtext, 76),
    textStyle: { color: palette.text, fontFamily: palette.font, fontSize: 13, fontWeight: 600 },
    subtextStyle: { color: palette.muted, fontFamily: palette.font, fontSize: 12 },
  }) satisfies ChartOption['title']

export const legend = (palette: Palette, names?: string[]) =>
  ({
    top: 0,
    left: 0,
    padding: [4, 0],
    data: names?.map(asKey),
    itemWidth: 14,
    itemHeight: 9,
    itemGap: 16,
    selectedMode: false,
    textStyle: { color: palette.text, fontFamily: palette.font },
    formatter: labeller(names ?? [], 48),
  }) satisfies ChartOption['legend']

const axisName = (palette: Palette, name: string) =>
  ({
    name: shorten(name, 70),
    nameLocation: 'middle',
    nameGap: 26,
    nameTextStyle: { color: palette.muted },
  }) as const

export const valueAxis = (palette: Palette, name = '', format: (value: number) => string = formatNumber) =>
  ({
    type: 'value',
    ...axisName(palette, name),
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { color: palette.muted, hideOverlap: true, formatter: (value: number) => format(value) },
    splitLine: { lineStyle: { color: palette.line } },
  }) as const

/** Labels are given by functions and without `rich`, since ECharts reads braces in templates as markup. */
export const categoryAxis = (palette: Palette, labels: readonly string[], name = '', longest = 26) => ({
  type: 'category' as const,
  ...axisName(palette, name),
  data: [...labels],
  axisLine: { lineStyle: { color: palette.neutral } },
  axisTick: { show: false },
  axisLabel: { color: palette.text, formatter: labeller(labels, longest) },
})

export interface Hovered {
  seriesIndex: number
  dataIndex: number
}

/** A tooltip of plain lines, the first a heading. The window sets them as text, never as HTML. */
export const tooltip = (
  palette: Palette,
  lines: (hovered: Hovered) => string[],
  trigger: 'item' | 'axis' = 'item',
) =>
  ({
    trigger,
    confine: true,
    transitionDuration: 0,
    backgroundColor: palette.background,
    borderColor: palette.line,
    textStyle: { color: palette.text, fontFamily: palette.font, fontSize: 12.5 },
    axisPointer: { lineStyle: { color: palette.neutral } },
    formatter: (hovered) => {
      const { seriesIndex = 0, dataIndex } = Array.isArray(hovered) ? hovered[0] : hovered
      return lines({ seriesIndex, dataIndex }).join('\n')
    },
  }) satisfies ChartOption['tooltip']

/** A shaded band along a curve's intervals. Without `xs`, the points stand on successive categories. */
export function band(name: string, color: string, estimates: Estimate[], xs?: number[]): CustomSeriesOption {
  const rows = estimates.map(({ low, high }, index) => [xs?.[index] ?? index, low, high])
  return {
    type: 'custom',
    name,
    silent: true,
    clip: true,
    z: 1,
    itemStyle: { color, opacity: 0.25 },
    encode: { x: 0, y: [1, 2] },
    data: rows,
    renderItem: ({ dataIndex }, api) => {
      if (dataIndex > 0) return undefined
      const lower = rows.map(([x, low]) => api.coord([x, low]))
      const upper = rows.map(([x, , high]) => api.coord([x, high]))
      return {
        type: 'polygon',
        shape: { points: [...lower, ...upper.reverse()] },
        style: { fill: color, opacity: 0.2 },
      }
    },
  }
}
