import type { ResultOf } from '../../../../src-shared/api/index.ts'
import type { ModelUse, WrappedModel } from '../../../../src-shared/api/model.ts'
import { byUse } from '../../../../src-shared/charts/model-use.ts'
import { badRequest } from '../../../../src-shared/errors.ts'
import { formatEstimate, formatIndex, formatNumber } from '../../../../src-shared/format.ts'
import { message } from '../../../../src-shared/message.ts'
import { describeScore, modelUseColumns } from '../../../../src-shared/present/model.ts'
import { indexOfLargest } from '../../../compute/statistics.ts'
import { addModelOptions, wrapFromOptions, type ModelOptions } from '../model-options.ts'
import { parseRowRange } from '../option-values.ts'
import { formatTable, printNote, printResult } from '../output.ts'
import { tableCommand, withTable, type TableOptions } from '../table-command.ts'

interface PredictOptions extends TableOptions, ModelOptions {
  rows?: { first: number; last: number }
  importance?: boolean
}

function describePredictions(
  { classes, predictions, margins }: ResultOf<'model.predict'>,
  firstRow: number,
): string {
  const format = classes ? formatIndex : formatNumber
  const likeliest = (numbers: number[]) => (classes ? [classes[indexOfLargest(numbers)]] : [])
  return formatTable(
    ['Row', 'Prediction', ...(classes ?? []).map((name) => (margins ? `Margin of ${name}` : `P(${name})`))],
    predictions.map((cells, place) => {
      const numbers = cells.filter((cell) => cell !== null)
      return [
        firstRow + place,
        ...(numbers.length < cells.length ? ['–'] : [...likeliest(numbers), ...numbers.map(format)]),
      ]
    }),
  )
}

function describeUse({ features, shapley }: ModelUse): string {
  const columns = modelUseColumns.filter(({ key }) => key !== 'shapley' || shapley !== 'off')
  const table = formatTable(
    ['Column', ...columns.map(({ title }) => title)],
    byUse(features).map((feature) => [
      feature.name,
      ...columns.flatMap(({ key }) => (feature[key] ? formatEstimate(feature[key]) : [])),
    ]),
  )
  return [table, '', ...columns.map(({ title, question }) => `${title}: ${question}`)].join('\n')
}

function requireModel(wrapped: WrappedModel | null): WrappedModel {
  if (wrapped) return wrapped
  throw badRequest('There is no model to predict with: give --model FILE or --command "PROGRAM".')
}

export const command = addModelOptions(
  tableCommand('predict', 'run your own model on a table', 'optional')
    .optionsGroup('Output:')
    .option('--rows <A-B>', 'the rows to predict (default: all)', parseRowRange)
    .option('--importance', 'also measure which columns the model uses; needs --target'),
).action((file: string, options: PredictOptions) =>
  withTable(
    file,
    options,
    async (call) => {
      const [target, ...otherTargets] = options.target ?? []
      // Set afterwards, because a file that is too short to study can still be predicted.
      const { obstacle } =
        target === undefined ? { obstacle: null } : await call('project.configure', { target, otherTargets })
      if (obstacle) printNote(message`The model is not scored. ${obstacle}`)
      const { score, inSample, stale } = requireModel(
        (await wrapFromOptions(call, options)) ?? (await call('model.get', {})),
      )
      if (score && !stale) printNote(describeScore(score, inSample))
      const predicted = await call('model.predict', { rows: options.rows })
      const importance = options.importance ? await call('modelUse.compute', {}) : undefined
      importance?.notes.forEach(printNote)
      printResult(options, { ...predicted, importance }, () =>
        [
          describePredictions(predicted, options.rows?.first ?? 0),
          ...(importance ? [describeUse(importance)] : []),
        ].join('\n\n'),
      )
    },
    { notes: 'reading', setup: { target: undefined, otherTargets: undefined } },
  ),
)
