import type { Interactions } from '../api/importance.ts'
import { formatEstimate, formatIndex } from '../format.ts'
import type { Palette } from './palette.ts'
import { baseOption, categoryAxis, tooltip, type ChartOption } from './parts.ts'

export const pairKindLabels: Record<Interactions['pairs'][number]['kind'], string> = {
  synergy: 'Work together',
  redundancy: 'Repeat each other',
  unclear: 'Within noise',
}

const mostColumnsWithFigures = 10

export const interactionMapHeight = ({ columns }: Interactions): number =>
  Math.min(640, 200 + Math.max(columns.length, 8) * 20)

/** The upper triangle of pairs. Those within noise are faded. */
export function interactionMap(palette: Palette, { columns, pairs }: Interactions): ChartOption {
  // Without a floor, a table with no interaction at all would be painted in full colour.
  const reach = Math.max(0.02, ...pairs.map(({ interaction }) => Math.abs(interaction.value)))
  const across = categoryAxis(palette, columns.slice(1), '', 16)
  const down = categoryAxis(palette, columns.slice(0, -1), '', 20)
  const base = baseOption(palette)
  return {
    ...base,
    grid: { ...base.grid, top: 36 },
    tooltip: tooltip(palette, ({ dataIndex }) => {
      const { first, second, interaction, kind } = pairs[dataIndex]
      return [`${first} and ${second}`, `${pairKindLabels[kind]}: ${formatEstimate(interaction)}`]
    }),
    xAxis: {
      ...across,
      position: 'top',
      axisLine: { show: false },
      axisLabel: { ...across.axisLabel, interval: 0, rotate: 40 },
    },
    yAxis: {
      ...down,
      inverse: true,
      axisLine: { show: false },
      axisLabel: { ...down.axisLabel, interval: 0 },
    },
    visualMap: {
      min: -reach,
      max: reach,
      orient: 'horizontal',
      left: 'center',
      top: 0,
      itemWidth: 10,
      itemHeight: 110,
      hoverLink: false,
      text: [
        `${pairKindLabels.synergy} (${formatIndex(reach)})`,
        `${pairKindLabels.redundancy} (${formatIndex(-reach)})`,
      ],
      textStyle: { color: palette.muted, fontFamily: palette.font },
      inRange: { color: palette.diverging },
    },
    series: {
      type: 'heatmap',
      itemStyle: { borderColor: palette.background, borderWidth: 2, borderRadius: 3 },
      data: pairs.map(({ first, second, interaction: { value }, kind }) => {
        const [earlier, later] = [columns.indexOf(first), columns.indexOf(second)].sort((a, b) => a - b)
        return {
          value: [later - 1, earlier, value],
          itemStyle: { opacity: kind === 'unclear' ? 0.45 : 1 },
          label: {
            show: kind !== 'unclear' && columns.length <= mostColumnsWithFigures,
            fontSize: 11,
            color: Math.abs(value) > 0.7 * reach ? palette.background : palette.text,
            formatter: () => formatIndex(value),
          },
        }
      }),
    },
  }
}

/** Those beyond noise, the strongest first. */
export const clearPairs = ({ pairs }: Interactions): Interactions['pairs'] =>
  pairs
    .filter(({ kind }) => kind !== 'unclear')
    .sort((a, b) => Math.abs(b.interaction.value) - Math.abs(a.interaction.value))
