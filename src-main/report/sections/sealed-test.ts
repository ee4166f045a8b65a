import type { Comparison, Holdout, Slice } from '../../../src-shared/api/selection.ts'
import { calibrationChart, residualChart, rocChart } from '../../../src-shared/charts/diagnostics.ts'
import { countOf, formatCount, formatEstimate, formatIndex } from '../../../src-shared/format.ts'
import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import type { Task } from '../../../src-shared/setup.ts'
import { range } from '../../compute/statistics.ts'
import { aside, charts, figures, heading, section, table, text, words, type Block } from '../blocks.ts'
import type { Findings } from '../findings.ts'

const mostConfusionClasses = 16

export const comparisonTable = (metrics: Comparison[], task: Task): Block[] =>
  table(metrics, [
    words('Metric', 2.6, ({ metric }) => metricLabel(metric, task)),
    figures('All columns', 3.4, ({ metric, all }) => formatEstimate(all, metricFormat(metric))),
    figures('Kept columns', 3.4, ({ metric, kept }) => formatEstimate(kept, metricFormat(metric))),
    figures('Loss, paired', 3.6, ({ metric, loss }) => formatEstimate(loss, metricFormat(metric))),
    figures('No column', 1.7, ({ metric, baseline }) => metricFormat(metric)(baseline)),
  ])

const sliceTable = (title: string, slices: Slice[], format = formatIndex): Block[] =>
  table(slices, [
    words(title, 4, ({ name }) => name),
    figures('Rows', 1.5, ({ rows }) => formatCount(rows)),
    figures('All columns', 2, ({ all }) => format(all)),
    figures('Kept columns', 2, ({ kept }) => format(kept)),
    figures('Loss, paired', 3.6, ({ loss }) => formatEstimate(loss, format)),
  ])

function confusion({ classes, diagnostics: { all, kept } }: Holdout): Block[] {
  if (!classes || classes.length > mostConfusionClasses) return []
  const cell = (actual: number, predicted: number) =>
    `${kept.confusion?.[actual][predicted]} (${all.confusion?.[actual][predicted]})`
  return [
    heading('Confusion matrix: rows with the kept columns (and with all)'),
    ...table(range(classes.length), [
      words('Actual ↓ Predicted →', 1.6, (actual) => classes[actual]),
      ...classes.map((title, predicted) => figures<number>(title, 1, (actual) => cell(actual, predicted))),
    ]),
  ]
}

function diagnostics(holdout: Holdout): Block[] {
  const { diagnostics: both, classes } = holdout
  if (!classes)
    return [heading('Residuals'), charts({ option: (palette) => residualChart(palette, both), height: 260 })]
  const hasRoc = classes.length === 2 && both.all.roc.length > 0
  return [
    heading(hasRoc ? 'ROC and calibration' : 'Calibration'),
    charts(
      ...(hasRoc ? [rocChart, calibrationChart] : [calibrationChart]).map((chart) => ({
        option: (palette: Parameters<typeof chart>[0]) => chart(palette, both),
        height: 300,
      })),
    ),
    ...confusion(holdout),
    heading('The share of each class that is found'),
    ...sliceTable('Class, sealed rows', holdout.perClass),
    ...sliceTable('Class, working rows', holdout.perClassWorking),
    aside('The working rows hold more of a rare class, but their out-of-fold figures are optimistic.'),
  ]
}

function models({ models }: Holdout, task: Task): Block[] {
  if (!models.some(({ role }) => role === 'wrapped')) return []
  const metrics = [...new Set(models.flatMap(({ scores }) => scores.map(({ metric }) => metric)))]
  return [
    heading('The wrapped model beside the refits'),
    ...table(metrics, [
      words('Metric', 2, (metric) => metricLabel(metric, task)),
      ...models.map(({ name, columns, inSample, scores }) =>
        figures<(typeof metrics)[number]>(
          `${name}, ${countOf(columns, 'column')}${inSample ? ' (in-sample)' : ''}`,
          3,
          (metric) => {
            const found = scores.find((score) => score.metric === metric)
            return found && formatEstimate(found.score, metricFormat(metric))
          },
        ),
      ),
    ]),
  ]
}

function protectedColumns({ proxies, subgroups }: Holdout, task: Task): Block[] {
  if (proxies.length === 0 && subgroups.length === 0) return []
  return [
    heading('Protected columns'),
    ...proxies.map(({ sentence }) => text(sentence)),
    ...subgroups.flatMap(({ column, metric, groups }) =>
      sliceTable(`${metricLabel(metric, task)} by ${column}`, groups, metricFormat(metric)),
    ),
  ]
}

export function sealedTestSection({ selection, setup, study }: Findings): Block[] {
  const holdout = selection?.holdout
  if (!holdout) return []
  const opened = selection.timesOpened === 1 ? 'once' : `${selection.timesOpened} times`
  return [
    section('The sealed test'),
    text(
      `Both models were fitted on the working rows and scored on ${countOf(holdout.rows, 'sealed row')}. The test has been opened ${opened}. A positive loss means that the kept columns do worse.`,
    ),
    ...comparisonTable(holdout.metrics, study.task),
    ...(holdout.classes?.length === 2
      ? [aside(`A row counts as predicted "${holdout.classes[1]}" when its chance is above ${setup.cutoff}.`)]
      : []),
    ...models(holdout, study.task),
    ...diagnostics(holdout),
    ...protectedColumns(holdout, study.task),
  ]
}
