import { formatIndex } from '../format.ts'
import type { Palette } from './palette.ts'
import { baseOption, legend, tooltip, valueAxis, type ChartOption } from './parts.ts'

export interface Curve {
  name: string
  values: number[]
}

export const lossCurves = (palette: Palette, curves: Curve[]): ChartOption => ({
  ...baseOption(palette),
  legend: legend(palette),
  tooltip: tooltip(
    palette,
    ({ dataIndex }) => [
      `Epoch ${dataIndex + 1}`,
      ...curves
        .filter(({ values }) => dataIndex < values.length)
        .map(({ name, values }) => `${name}: ${formatIndex(values[dataIndex])}`),
    ],
    'axis',
  ),
  xAxis: {
    ...valueAxis(palette, 'Epoch'),
    min: 1,
    max: 'dataMax',
    minInterval: 1,
    splitLine: { show: false },
  },
  yAxis: { ...valueAxis(palette, 'KL'), scale: true },
  series: curves.map(({ name, values }) => ({
    type: 'line',
    name,
    showSymbol: values.length === 1,
    data: values.map((loss, epoch) => [epoch + 1, loss]),
  })),
})
