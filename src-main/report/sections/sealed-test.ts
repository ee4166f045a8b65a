import type { Holdout } from '../../../src-shared/api/selection.ts'
import { hasCutoff } from '../../../src-shared/catalog/targets.ts'
import {
  actualExpectedChart,
  calibrationChart,
  liftChart,
  residualChart,
  rocChart,
} from '../../../src-shared/charts/diagnostics.ts'
import { kaplanMeierChart } from '../../../src-shared/charts/kaplan-meier.ts'
import type { Palette } from '../../../src-shared/charts/palette.ts'
import { countOf, formatTimes } from '../../../src-shared/format.ts'
import { confusionLabels } from '../../../src-shared/present/confusion.ts'
import { describeFolds, testWords } from '../../../src-shared/present/final-test.ts'
import { describeProtection } from '../../../src-shared/present/protection.ts'
import { describeCalibrationAt, kaplanMeierHint } from '../../../src-shared/present/survival.ts'
import {
  comparisonTable,
  modelsTable,
  sliceTable,
  subgroupTable,
} from '../../../src-shared/present/tables.ts'
import type { Task } from '../../../src-shared/setup.ts'
import { range } from '../../compute/statistics.ts'
import { aside, charts, figures, heading, section, table, text, textTable, words } from '../blocks.ts'
import type { Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'
import { calibrationFigures } from './review.ts'

const mostConfusionClasses = 16

export const comparisonWidths = [2.6, 3.4, 3.4, 3.6, 1.7]
const sliceWidths = [4, 1.5, 2, 2, 3.6]

function confusion({ classes, diagnostics: { all, kept } }: Holdout): Part {
  if (!classes || classes.length > mostConfusionClasses) return []
  const cell = (actual: number, predicted: number) =>
    `${kept.confusion?.[actual][predicted]} (${all.confusion?.[actual][predicted]})`
  const labels = confusionLabels(classes)
  const labelWidth = labels.rows === classes ? 1.6 : classes.length / 2.5 + 1
  return [
    heading('Confusion matrix: rows with the kept columns (and with all)'),
    table(range(classes.length), [
      words('Actual ↓ Predicted →', labelWidth, (actual) => labels.rows[actual]),
      ...labels.columns.map((title, predicted) =>
        figures<number>(title, 1, (actual) => cell(actual, predicted)),
      ),
    ]),
  ]
}

function diagnostics(holdout: Holdout): Part {
  const { diagnostics: both } = holdout
  if (both.kept.residuals.length > 0)
    return [heading('Residuals'), charts({ option: (palette) => residualChart(palette, both), height: 260 })]
  const sideBySide = (...each: (typeof calibrationChart)[]) =>
    charts(...each.map((chart) => ({ option: (palette: Palette) => chart(palette, both), height: 300 })))
  if (both.kept.lift)
    return [
      heading('Lift, and actual against expected'),
      sideBySide(liftChart, actualExpectedChart),
      aside('Each point is a tenth of the rows, or of their exposure, in the order of their predictions.'),
    ]
  if (both.kept.kaplanMeier)
    return [
      heading('Kaplan–Meier curves, and calibration'),
      sideBySide(kaplanMeierChart, calibrationChart),
      aside(`Left: ${kaplanMeierHint} Right: ${describeCalibrationAt(both.kept.kaplanMeier.horizon)}`),
    ]
  const hasRoc = hasCutoff(holdout) && both.all.roc.length > 0
  return [
    heading(hasRoc ? 'ROC and calibration' : 'Calibration'),
    hasRoc ? sideBySide(rocChart, calibrationChart) : sideBySide(calibrationChart),
    confusion(holdout),
  ]
}

const eachTarget = (holdout: Holdout): Part =>
  holdout.targets.map((own) => [
    heading(`The target ${own.name}`),
    textTable(comparisonTable(own.metrics, own.task), comparisonWidths),
    diagnostics({ ...holdout, ...own }),
  ])

function perClass(holdout: Holdout): Part {
  if (!holdout.classes) return []
  return [
    heading('The share of each class that is found'),
    textTable(sliceTable(`Class, ${testWords[holdout.test].row}s`, holdout.perClass), sliceWidths),
    holdout.test === 'sealed' && [
      textTable(sliceTable('Class, working rows', holdout.perClassWorking), sliceWidths),
      aside('The working rows hold more of a rare class, but their out-of-fold figures are optimistic.'),
    ],
  ]
}

const protectedColumns = (holdout: Holdout, task: Task): Part =>
  holdout.subgroups.length > 0 && [
    heading('Protected columns'),
    describeProtection(holdout).map((finding) => text(finding.text)),
    holdout.subgroups.map((one) => textTable(subgroupTable(one, task), sliceWidths)),
  ]

export function sealedTestSection({ description, selection }: ReportContents): Part {
  const holdout = selection?.holdout
  if (!holdout) return []
  const { task, cutoff, timesOpened } = selection
  const method = holdout.folds
    ? `${describeFolds(holdout.folds)} Each of ${countOf(holdout.rows, 'row')} was predicted by columns that were chosen, and models that were fitted, without it. The final model is fitted on every row.`
    : `Both models were fitted on the working rows and scored on ${countOf(holdout.rows, 'sealed row')}.`
  return [
    section(holdout.folds ? 'The test: nested validation' : 'The sealed test'),
    text(
      `${method} The test has been opened ${formatTimes(timesOpened)}. A positive loss means that the kept columns do worse.`,
    ),
    textTable(comparisonTable(holdout.metrics, task), comparisonWidths),
    hasCutoff(holdout) &&
      aside(`A row counts as predicted "${holdout.classes?.[1]}" when its chance is above ${cutoff}.`),
    holdout.models.some(({ role }) => role === 'wrapped') && [
      heading('The wrapped model beside the refits'),
      textTable(modelsTable(holdout, task), [2, 3, 3, 3]),
    ],
    description && calibrationFigures(description),
    holdout.targets.length > 0 ? eachTarget(holdout) : [diagnostics(holdout), perClass(holdout)],
    protectedColumns(holdout, task),
  ]
}
