import { init, type EChartsType } from 'echarts'
import { withSafeNames, type ChartOption } from '../../src-shared/charts/parts.ts'

const exportScale = 2

type Formatter = (hovered: unknown) => unknown

/** ECharts takes a formatter's string for HTML, so the lines are handed to it as finished text nodes. */
function withPlainTooltip(option: ChartOption): ChartOption {
  const { tooltip } = option
  if (!tooltip || Array.isArray(tooltip) || typeof tooltip.formatter !== 'function') return option
  const format = tooltip.formatter as Formatter
  const formatter = (hovered: unknown) => {
    const box = document.createElement('div')
    box.className = 'chart-tooltip'
    for (const line of String(format(hovered)).split('\n'))
      box.appendChild(document.createElement('p')).textContent = line
    return box
  }
  return { ...option, tooltip: { ...tooltip, formatter } }
}

export function draw(chart: EChartsType, option: ChartOption): void {
  chart.setOption(withPlainTooltip(withSafeNames(option)), { notMerge: true })
}

export type ImageFormat = 'png' | 'svg'

/** The bytes of an image file, in base64. */
export function encodeImage(option: ChartOption, format: ImageFormat, width: number, height: number): string {
  const chart =
    format === 'svg'
      ? init(null, null, { renderer: 'svg', ssr: true, width, height })
      : init(document.createElement('canvas'), null, { width, height, devicePixelRatio: exportScale })
  try {
    chart.setOption(withSafeNames(option))
    if (format === 'png') return chart.getDataURL({ type: 'png', pixelRatio: exportScale }).split(',')[1]
    return new TextEncoder().encode(chart.renderToSVGString()).toBase64()
  } finally {
    chart.dispose()
  }
}
