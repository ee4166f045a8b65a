import { Command, InvalidArgumentError, Option } from 'commander'
import type { Call } from '../../../src-shared/api/index.ts'
import type { ProjectState } from '../../../src-shared/api/project.ts'
import {
  directionSchema,
  estimatorSchema,
  learnerSchema,
  rowOrderSchema,
  setupSchema,
  shapleyModeSchema,
  taskSchema,
  testOnSchema,
  type Setup,
} from '../../../src-shared/setup.ts'
import { parseList, parseNumber, parsePairList, parsePairs } from './option-values.ts'
import { printNote } from './output.ts'
import { addReadingOptions, readingOf, type ReadingOptions } from './reading-options.ts'
import { addRepairOptions, checkCommas, repairsOf, type RepairOptions } from './repair-options.ts'
import { addRunOptions, withWorkbench, type RunOptions } from './workbench-client.ts'

/** An option that is named like a setting (`--test-share` for `testShare`) sets it, in any command. */
export type TableOptions = RunOptions &
  ReadingOptions &
  RepairOptions &
  Partial<Omit<Setup, 'target' | 'group'>> & {
    group?: string | false
    project?: string
    positive?: string
    sample?: number
    columnGroup?: Setup['columnGroups']
  }

const settings = setupSchema.shape
const collect = (name: string, earlier: string[] = []) => [...earlier, name]
const parseColumnGroups = parsePairs((name, members) => ({ name, members: parseList(members) }))
const parseDirections = parsePairList((column, way) => {
  const direction = directionSchema.safeParse(way.trim().toLowerCase()).data
  if (!direction) throw new InvalidArgumentError(`A direction is "up" or "down", and not "${way}".`)
  return { column: column.trim(), direction }
})

/** A command that reads a table, with the options that all such commands share. */
export function tableCommand(name: string, description: string, target: 'required' | 'optional'): Command {
  const command = new Command(name)
    .description(description)
    .argument('<file>', 'a table: delimited text, Excel or Parquet')
    .addOption(
      new Option('--target <column>', 'the column to predict; repeat it for several')
        .argParser(collect)
        .makeOptionMandatory(target === 'required'),
    )
    .addOption(new Option('--task <task>', 'default: worked out from the target').choices(taskSchema.options))
    .option('--exposure <column>', 'for a count: how long or how much each row was at risk')
    .option('--order <grades>', 'for ordered grades: their names, lowest first', parseList)
    .option('--event <column>', 'for survival: whether the follow-up time in --target ended in the event')
    .option(
      '--horizon <time>',
      'for survival: when risks are given (default: the median follow-up)',
      parseNumber(settings.horizon),
    )
    .option('--seed <number>', 'the same seed gives the same result (default: 0)', parseNumber(settings.seed))
    .option('--project <file>', 'store the run in this .winnow project')
  addRunOptions(command)
    .optionsGroup('Columns and rows:')
    .option('--ignore <columns>', 'leave these out', parseList)
    .option('--include <columns>', 'use these although a check leaves them out', parseList)
    .option('--protect <columns>', 'never use these, and look for their proxies', parseList)
    .option('--column-group <name=columns>', 'treat columns as one; * matches any text', parseColumnGroups)
    .option('--group <column>', 'keep rows with one value on one side of every split')
    .option('--no-group', 'do not group rows that are found to be copies, or of one customer')
    .option('--time <column>', 'train on earlier rows and test on later ones')
    .addOption(
      new Option('--row-order <order>', 'the order of the rows is time')
        .choices(rowOrderSchema.options)
        .conflicts('time'),
    )
    .addOption(
      new Option('--test-on <rows>', 'with both a time and a group (default: later-rows)').choices(
        testOnSchema.options,
      ),
    )
    .option('--calendar', 'use the weekday and month of the time as features (default)')
    .option('--no-calendar', 'do not')
    .option('--limit-wild', 'limit wild values of the target in fitting and choosing (default)')
    .option('--no-limit-wild', 'do not')
    .option('--weight <column>', 'row weights')
    .option('--test-column <column>', 'marks the rows of the sealed test set')
    .option(
      '--test-share <share>',
      'the share of rows to seal; with 0, nested validation is the test (default: 0.2)',
      parseNumber(settings.testShare),
    )
    .option(
      '--positive <class>',
      'the positive one of two classes, or the value of --event that is the event',
    )
    .option('--sample <rows>', 'use a random sample of the rows', parseNumber(settings.sampleRows))
  return addRepairOptions(addReadingOptions(command))
}

export const addLearnerOption = (command: Command): Command =>
  command
    .addOption(new Option('--learner <name>', 'what to fit (default: auto)').choices(learnerSchema.options))
    .option(
      '--monotone <column=up|down,…>',
      'the prediction never moves against these directions',
      parseDirections,
    )

/** For commands that estimate the value of sets of columns. Includes `--learner`. */
export const addEstimatorOptions = (command: Command): Command =>
  addLearnerOption(command)
    .addOption(new Option('--estimator <name>', 'default: learner').choices(estimatorSchema.options))
    .addOption(new Option('--shapley <mode>', 'default: auto').choices(shapleyModeSchema.options))
    .option('--budget <subsets>', 'the most subsets for Shapley effects', parseNumber(settings.budget))
    .option('--folds <count>', 'cross-validation folds (default: 5)', parseNumber(settings.folds))
    .option('--level <share>', 'the level of intervals (default: 0.9)', parseNumber(settings.level))

const setupOf = (options: TableOptions): Partial<Setup> => ({
  ...Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(settings, name))),
  ...(options.target && { target: options.target[0], otherTargets: options.target.slice(1) }),
  ...(options.group === false && { group: null, autoGroup: false }),
  positiveClass: options.positive,
  sampleRows: options.sample,
  columnGroups: options.columnGroup,
  repairs: repairsOf(options),
})

export interface TableUse {
  /** Settings beyond those that the options give. */
  setup?: Partial<Setup>
  /** Which notes go to standard error: all, those of reading the file, or none. */
  notes?: 'all' | 'reading' | 'none'
}

/** Imports the file into `--project`, or into a project in memory, and runs `use` on it. */
export function withTable(
  file: string,
  options: TableOptions,
  use: (call: Call, project: ProjectState) => Promise<void>,
  { setup = {}, notes = 'all' }: TableUse = {},
): Promise<void> {
  return withWorkbench(options, async (call) => {
    await checkCommas(options, () => call('data.preview', { path: file, reading: readingOf(options) }))
    const project = await call('project.create', {
      from: { file },
      reading: readingOf(options),
      setup: { ...setupOf(options), ...setup },
      path: options.project ?? null,
    })
    if (notes !== 'none') project.source.notes.forEach(printNote)
    if (notes === 'all') project.study?.notes.forEach(printNote)
    await use(call, project)
  })
}
