import type { Call, RequestOf } from '../../../../src-shared/api/index.ts'
import type { RowShapley } from '../../../../src-shared/api/model.ts'
import { largest } from '../../../../src-shared/explained-rows.ts'
import { formatNumber } from '../../../../src-shared/format.ts'
import { describeRowShapley } from '../../../../src-shared/present/model.ts'
import type { ShapleyMode } from '../../../../src-shared/setup.ts'
import { formatTable, printNote, printResult } from '../output.ts'

export interface ShapOptions extends Omit<RequestOf<'rowShapley.compute'>, 'method'> {
  shapley?: ShapleyMode
  json?: boolean
}

const mostColumnsShown = 12

function describeRows(result: RowShapley): string {
  const { features, meanAbsolute, rows, base } = result
  const shown = largest(meanAbsolute, mostColumnsShown).sort((a, b) => a - b)
  const table = formatTable(
    ['Row', 'Prediction', ...shown.map((place) => features[place])],
    rows.map(({ row, prediction, value, high }) => [
      row,
      formatNumber(prediction),
      ...shown.map(
        (place) =>
          formatNumber(value[place]) + (high ? ` ± ${formatNumber(high[place] - value[place])}` : ''),
      ),
    ]),
  )
  const rest =
    features.length > shown.length
      ? [`These are the ${shown.length} strongest of ${features.length} columns; --json has them all.`]
      : []
  return [
    describeRowShapley(result),
    `Each row's values add up to its prediction less the base, ${formatNumber(base)}.`,
    ...rest,
    '',
    table,
  ].join('\n')
}

/** What `explain --method shap` does once its project and model are in place. */
export async function explainShap(call: Call, options: ShapOptions): Promise<void> {
  const { rows, background, apply, reading, class: name, shapley } = options
  const method = shapley === 'off' ? undefined : shapley
  const result = await call('rowShapley.compute', { rows, background, apply, reading, class: name, method })
  result.notes.forEach(printNote)
  const json = {
    features: result.features,
    rows: result.rows.map(({ row, value, low, high, prediction }) => ({ row, value, low, high, prediction })),
    backend: 'cpu',
    base: result.base,
    class: result.class,
    shapley: result.method,
  }
  printResult(options, json, () => describeRows(result))
}
