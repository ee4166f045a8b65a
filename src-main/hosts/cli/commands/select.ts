import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { InvalidArgumentError, Option } from 'commander'
import { orderingSchema, selectionRoutes } from '../../../../src-shared/api/selection.ts'
import type { Branch, Holdout, Ordering, Selection } from '../../../../src-shared/api/selection.ts'
import { simplerLearnerSchema, type SimplerLearner } from '../../../../src-shared/api/simpler.ts'
import { learnerCatalog } from '../../../../src-shared/catalog/learners.ts'
import { requireExport } from '../../../../src-shared/catalog/model-exports.ts'
import { targetCatalog } from '../../../../src-shared/catalog/targets.ts'
import { activeBranch } from '../../../../src-shared/choice.ts'
import { describeProtection } from '../../../../src-shared/present/protection.ts'
import {
  defaultSetup,
  metricSchema,
  setupSchema,
  stopSchema,
  type Setup,
} from '../../../../src-shared/setup.ts'
import { addModelOptions, wrapFromOptions, type ModelOptions } from '../model-options.ts'
import { monotoneCostOf } from '../monotone-cost.ts'
import { parseList, parseNumber, parsePairList } from '../option-values.ts'
import { printNote, printResult } from '../output.ts'
import { addEstimatorOptions, tableCommand, withTable, type TableOptions } from '../table-command.ts'
import { describeSelection, describeUntested } from './select-text.ts'

interface SelectOptions extends TableOptions, ModelOptions {
  by: Ordering
  screen: boolean
  race?: boolean
  cost?: Setup['costs']
  substitutes?: boolean
  stability?: true | number
  nested?: true | number
  exportModel?: string
  finalLearner?: SimplerLearner
  keepSealed?: boolean
}

const settings = setupSchema.shape

const parseCosts = parsePairList((column, cost) => ({
  column,
  cost: parseNumber(settings.costs.element.shape.cost)(cost),
}))

// Checked before the run, which may take minutes.
function parseModelPath(path: string): string {
  if (!/\.(onnx|sql)$/i.test(path)) throw new InvalidArgumentError('The name must end in .onnx or .sql.')
  if (!existsSync(dirname(path))) throw new InvalidArgumentError('Its folder does not exist.')
  return path
}

const countIn = (given: true | number) => (given === true ? undefined : given)

function pathJson(selection: Selection, branch: Branch) {
  const { position, verdict, text, stops } = branch.recommendation
  return {
    task: selection.task,
    steps: branch.steps.map(
      ({ removed, returned, kind, predicted, shapleySampled, measured, after, why }) => {
        const figures = { removed, predicted, measured: measured.value, score: after.score.value }
        return { ...figures, kind, returned, shapleySampled, measuredInterval: measured, after, why }
      },
    ),
    kept: branch.kept,
    by: branch.ordering,
    learner: selection.learner,
    metric: selection.metric,
    start: branch.start,
    baseline: selection.baseline,
    recommendation: { steps: position, verdict, text },
    stop: selection.stop,
    stops,
    stretches: selection.stretches,
    optimism: branch.optimism,
    survival: branch.survival,
    forecastError: branch.forecastError,
  }
}

function toJson(selection: Selection, branch: Branch, holdout: Holdout) {
  const metric = targetCatalog[selection.task].headlineMetric
  const headline = holdout.metrics.find((comparison) => comparison.metric === metric)
  return {
    ...pathJson(selection, branch),
    kept: holdout.kept,
    holdout: {
      metric,
      all: headline?.all.value ?? null,
      kept: headline?.kept.value ?? null,
      baseline: headline?.baseline ?? null,
      loss: headline?.loss ?? null,
      test: holdout.test,
      folds: holdout.folds,
      margin: holdout.margin,
      pooled: holdout.pooled,
      rows: holdout.rows,
      classes: holdout.classes,
      predicts: holdout.predicts,
      rule: holdout.rule,
      text: holdout.text,
      revised: holdout.revised,
      warnings: holdout.warnings,
      metrics: holdout.metrics,
      perClass: holdout.perClass,
      subgroups: holdout.subgroups,
      models: holdout.models,
      diagnostics: holdout.diagnostics,
      targets: holdout.targets,
    },
    finalLearner: holdout.learner,
    blend: holdout.blend,
    proxies: holdout.proxies,
    protection: describeProtection(holdout),
  }
}

const selectCommand = addEstimatorOptions(
  tableCommand('select', 'remove columns one by one, and recommend where to stop', 'required').optionsGroup(
    'Selection:',
  ),
)
  .addOption(
    new Option('--by <ordering>', 'which column goes next').choices(orderingSchema.options).default('sobol'),
  )
  .option('--keep <columns>', 'never remove these', parseList)
  .addOption(
    new Option('--metric <name>', 'what decides the stop (default: r2, or the target’s own skill)').choices(
      metricSchema.options,
    ),
  )
  .addOption(
    new Option(
      '--stop <name>',
      `lean is the smallest set that cannot be told from the best (default: ${defaultSetup.stop})`,
    ).choices(stopSchema.options),
  )
  .option(
    '--tolerance <loss>',
    'the loss that you accept, in that metric; it overrides --stop',
    parseNumber(settings.tolerance),
  )
  .option(
    '--cutoff <probability>',
    'above which the positive class is predicted (default: 0.5)',
    parseNumber(settings.cutoff),
  )
  .option('--no-screen', 'remove the columns of a wide table one by one too')
  .option('--race', 'a shortcut: at each step, estimate again only the columns that may be the weakest')
  .option('--cost <column=cost,…>', 'find the best set for each budget; other columns are free', parseCosts)
  .option('--substitutes', 'find dropped columns that can stand in for kept ones')
  .option(
    '--stability [resamples]',
    'repeat the selection on resamples (default: 10)',
    parseNumber(selectionRoutes['selection.stability'].request.shape.resamples),
  )
  .option(
    '--nested [folds]',
    'score the whole selection by nested validation (default: 5)',
    parseNumber(selectionRoutes['selection.nested'].request.shape.folds),
  )
  .addOption(
    new Option('--final-learner <name>', 'fit the kept columns with this simpler learner').choices(
      simplerLearnerSchema.options,
    ),
  )
  .addOption(
    new Option('--keep-sealed', 'stop before the test, and show what a simpler learner would cost').conflicts(
      ['finalLearner', 'exportModel', 'cost', 'substitutes', 'stability', 'nested'],
    ),
  )
  .option('--export-model <file>', 'write the final model as .onnx or .sql', parseModelPath)

export const command = addModelOptions(selectCommand).action(async (file: string, options: SelectOptions) => {
  const { by: ordering, screen, race, cost, stability, nested, exportModel } = options
  if (exportModel) requireExport(options.finalLearner ?? options.learner ?? defaultSetup.learner, exportModel)
  await withTable(
    file,
    options,
    async (call, project) => {
      await wrapFromOptions(call, options)
      await call('selection.start', { ordering, screen, race, resume: true })
      let selection = await call('selection.run', { until: 'recommendation' })
      const simpler = await call('simpler.compare', { columns: activeBranch(selection).kept })
      const { fields, paragraphs } = await monotoneCostOf(call, project, options)
      const print = (json: object, text: () => string) =>
        printResult(options, { ...json, ...fields }, () => [text(), ...paragraphs].join('\n\n'))
      if (options.keepSealed)
        return print({ ...pathJson(selection, activeBranch(selection)), simpler }, () =>
          describeUntested(selection, simpler),
        )
      selection = await call('selection.finish', {
        learner: options.finalLearner,
        folds: nested && countIn(nested),
      })
      if (cost) selection = await call('selection.budgets', {})
      if (options.substitutes) selection = await call('selection.substitutes', {})
      if (stability) selection = await call('selection.stability', { resamples: countIn(stability) })
      if (nested && selection.holdout?.test === 'sealed')
        selection = await call('selection.nested', { folds: countIn(nested) })
      if (exportModel) await call('selection.exportModel', { path: exportModel })

      const branch = activeBranch(selection)
      const holdout = selection.holdout as Holdout
      // A report ranks the columns itself, but never runs the analyst's own program.
      const { isExternal } = learnerCatalog[selection.learner]
      if (options.project && isExternal && branch.steps[0]?.kind === 'removed')
        await call('importance.compute', {})
      if (options.project && selection.learner === 'auto') await call('learnerScores.compute', {})
      if (options.json && !holdout.predicts) printNote(holdout.text)
      else if (options.json && branch.recommendation.verdict !== 'clear')
        printNote(branch.recommendation.text)
      holdout.warnings
        .filter((warning) => !project.study?.notes.some((note) => isDeepStrictEqual(note, warning)))
        .forEach(printNote)
      const reasons = await call('reasons.list', {})
      const extras = {
        ...reasons,
        simpler,
        budgets: (cost && selection.budgets) ?? undefined,
        substitutes: (options.substitutes && selection.substitutes) || undefined,
        stability: (stability && selection.stability) || undefined,
        nested:
          (nested &&
            (holdout.folds ? { folds: holdout.folds, metrics: holdout.metrics } : selection.nested)) ||
          undefined,
      }
      print({ ...toJson(selection, branch, holdout), ...extras }, () =>
        describeSelection(selection, branch, holdout, extras),
      )
    },
    { setup: cost && { costs: cost } },
  )
})
