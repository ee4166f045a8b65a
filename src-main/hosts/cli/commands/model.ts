import { Command } from 'commander'
import type { Description, TargetDescription } from '../../../../src-shared/api/description.ts'
import type { FinalModelSummary } from '../../../../src-shared/api/final-model.ts'
import { coefficientNotes, coefficientsTable } from '../../../../src-shared/present/coefficients.ts'
import { directionsHint, directionsTable, outcomeOf } from '../../../../src-shared/present/description.ts'
import { describeFinalModel } from '../../../../src-shared/present/final-model.ts'
import {
  calibrationTable,
  describeCalibration,
  describeGaps,
  gapsTable,
} from '../../../../src-shared/present/review.ts'
import type { TextTable } from '../../../../src-shared/present/tables.ts'
import { drawn, printResult } from '../output.ts'
import { addRunOptions, withWorkbench, type RunOptions } from '../workbench-client.ts'

/** One entry for each kept column. Its further curves, of other classes, targets or parts of a date, are its `others`. */
function columnsJson({ targets }: Description) {
  const curves = targets.flatMap((target) =>
    target.effects.flatMap(({ column, name, curves }) =>
      curves.map((curve) => ({
        name: column,
        feature: name,
        target: target.name,
        outcome: outcomeOf(target, curve),
        ...curve,
      })),
    ),
  )
  return [...Map.groupBy(curves, ({ name }) => name).values()].map(([first, ...others]) => ({
    ...first,
    others,
  }))
}

function toJson(description: Description) {
  const { targets, ...rest } = description
  const ofEach = <Entry>(entries: (target: TargetDescription) => Entry[]) =>
    targets.flatMap((target) => entries(target).map((entry) => ({ ...entry, target: target.name })))
  return {
    ...rest,
    columns: columnsJson(description),
    terms: ofEach(({ terms }) => terms),
    intercepts: ofEach(({ intercepts }) => intercepts),
    calibration: ofEach(({ calibration }) => calibration),
    notes: [
      ...new Set(
        targets.flatMap((target) => (target.terms.length > 0 ? coefficientNotes(target, description) : [])),
      ),
    ],
  }
}

const withNotes = (table: TextTable, ...notes: string[]) => [...drawn(table), ...notes].join('\n')

const toText = (description: Description, model: FinalModelSummary): string =>
  [
    describeFinalModel(model).join('\n'),
    ...description.targets.flatMap((target) => [
      withNotes(directionsTable(target), directionsHint),
      ...(target.terms.length > 0
        ? [withNotes(coefficientsTable(target), ...coefficientNotes(target, description))]
        : []),
    ]),
    withNotes(gapsTable(description), describeGaps(description)),
    `Calibration\n${withNotes(calibrationTable(description), describeCalibration(description))}`,
  ].join('\n\n')

export const command = addRunOptions(
  new Command('model')
    .description('show which way each kept column acts in the final model')
    .argument('<project>', 'a .winnow file with a final choice'),
).action((project: string, options: RunOptions) =>
  withWorkbench(options, async (call) => {
    await call('project.open', { path: project })
    const description = await call('description.compute', {})
    const model = (await call('finalModel.get', {})) as FinalModelSummary
    printResult(options, toJson(description), () => toText(description, model))
  }),
)
