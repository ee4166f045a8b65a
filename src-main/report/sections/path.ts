import type { Branch, Selection, Step } from '../../../src-shared/api/selection.ts'
import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import { spreadOf } from '../../../src-shared/catalog/targets.ts'
import { orderingCatalog } from '../../../src-shared/catalog/orderings.ts'
import {
  branchCurves,
  forecastChart,
  forecastChartHeight,
  scoreCurve,
  stepLabel,
  type Scale,
} from '../../../src-shared/charts/exclusion.ts'
import { reportedBranch } from '../../../src-shared/choice.ts'
import { countOf, formatEstimate, formatIndex, formatList } from '../../../src-shared/format.ts'
import { describeCurve } from '../../../src-shared/present/selection-stop.ts'
import { aside, charts, figures, heading, section, table, text, warning, words } from '../blocks.ts'
import type { Part } from '../blocks.ts'
import { stepsToChoice, type ReportContents } from '../contents.ts'

const mostChartedSteps = 14

const optional = (value: number | null | undefined) =>
  typeof value === 'number' ? formatIndex(value) : undefined

function forecastErrors({ forecastError, steps }: Branch): Part {
  const errors = (['sobol', 'shapley'] as const).flatMap((method) => {
    const error = forecastError[method]
    const counted = countOf(steps.filter(({ predicted }) => method in predicted).length, 'step')
    return error === undefined
      ? []
      : [`${formatIndex(error)} for the ${orderingCatalog[method].index} (${counted})`]
  })
  const missed = `The forecast missed the measured loss, on average, by ${formatList(errors)}.`
  return errors.length > 0 && text(missed)
}

function stepsTable(branch: Branch, standing: number, scale: Scale): Part {
  const format = metricFormat(scale.metric)
  const rows: { label: string; step?: Step; point: Step['after'] }[] = [
    { label: 'Start', point: branch.start },
    ...branch.steps.map((step, index) => {
      const how = step.kind === 'screened' ? ', screened out' : ''
      return {
        label: `${index + 1}. ${stepLabel(step)}${how}${index < standing ? '' : ' †'}`,
        step,
        point: step.after,
      }
    }),
  ]
  return [
    table(rows, [
      words('Step', 3.8, ({ label }) => label),
      figures('Columns left', 1.5, ({ point }) => String(point.columns)),
      figures('Foretold: Sobol', 1.6, ({ step }) => optional(step?.predicted.sobol)),
      figures('Foretold: Shapley', 1.6, ({ step }) =>
        optional(step?.predicted.shapley)?.replace(/^/, step?.shapleySampled ? '~' : ''),
      ),
      figures('Measured loss', 3.8, ({ step }) => step && formatEstimate(step.measured)),
      figures(metricLabel(scale.metric, scale.task), 1.9, ({ point }) => format(point.score.value)),
      figures('Standardised accuracy', 2.2, ({ point }) => optional(point.standardisedAccuracy)),
    ]),
    aside(`Foretold and measured losses are shares of ${spreadOf(scale.task)}.`),
    branch.steps.some(({ shapleySampled }) => shapleySampled) && aside('~ Sampled, not exact.'),
    standing < branch.steps.length && aside('† Measured to see what lies beyond the choice; not part of it.'),
  ]
}

function baselineNote({ baseline: { accuracy, standardisedAccuracy } }: Selection): Part {
  if (accuracy === null || standardisedAccuracy === null) return []
  return aside(
    `Always guessing the majority has an accuracy of ${formatIndex(accuracy)}, which is ${formatIndex(standardisedAccuracy)} standardised.`,
  )
}

export function pathSection({ selection }: ReportContents): Part {
  if (!selection) return []
  const branch = reportedBranch(selection)
  const standing = stepsToChoice(selection)
  const advised = selection.holdout?.recommendation
  const charted = branch.steps.slice(-mostChartedSteps)
  return [
    section('The exclusion path'),
    text(
      `Each step suggested the column with the smallest ${orderingCatalog[branch.ordering].index}. ${describeCurve(branch)}`,
    ),
    standing === null &&
      warning(
        'These steps do not lead to the kept columns. Those were chosen another way, such as by budget, or the path was changed after the final test. The decision log has the record.',
      ),
    text(
      `${branch.recommendation.text}${branch.recommendation.provisional ? ' This recommendation is not final.' : ''}`,
    ),
    advised &&
      advised.text !== branch.recommendation.text &&
      aside(`That is the advice as things stand now. At the final test it was: ${advised.text}`),
    selection.metric === 'sensitivity' &&
      text('Flagging more rows buys sensitivity, so a set counts as good only if its specificity holds too.'),
    charts({ option: (palette) => scoreCurve(palette, branch, selection), height: 260 }),
    stepsTable(branch, standing ?? branch.steps.length, selection),
    baselineNote(selection),
    charted.length > 0 && [
      heading(
        `Foretold against measured${charted.length < branch.steps.length ? `, the last ${charted.length} steps` : ''}`,
      ),
      charts({
        option: (palette) => forecastChart(palette, charted, selection.task),
        height: forecastChartHeight(charted),
      }),
      forecastErrors(branch),
    ],
    selection.branches.length > 1 && [
      heading('The branches that were tried'),
      charts({ option: (palette) => branchCurves(palette, selection.branches, selection), height: 240 }),
      aside(`The rest of this report follows the branch "${branch.name}".`),
    ],
  ]
}
