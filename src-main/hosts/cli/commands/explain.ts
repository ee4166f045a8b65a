import { isDeepStrictEqual } from 'node:util'
import { Option } from 'commander'
import {
  explainerSchema,
  explainSettingsSchema,
  lossSchema,
  maskSchema,
  type ExplainedRow,
  type ExplainSettings,
  type Explanation,
} from '../../../../src-shared/api/cxplain.ts'
import type { Call } from '../../../../src-shared/api/index.ts'
import type { ProjectState } from '../../../../src-shared/api/project.ts'
import { badRequest } from '../../../../src-shared/errors.ts'
import { countOf } from '../../../../src-shared/format.ts'
import { describeEarlier } from '../../../../src-shared/present/saved.ts'
import { setupSchema } from '../../../../src-shared/setup.ts'
import { addModelOptions, wrapFromOptions, type ModelOptions } from '../model-options.ts'
import { parseNumber, parseRowRange } from '../option-values.ts'
import { printNote } from '../output.ts'
import { readingOf } from '../reading-options.ts'
import { addLearnerOption, tableCommand, withTable, type TableOptions } from '../table-command.ts'
import { withWorkbench } from '../workbench-client.ts'
import { printJson, printReadable } from './explain-output.ts'
import { explainShap } from './explain-shap.ts'

type RowRange = ReturnType<typeof parseRowRange>

type ExplainOptions = TableOptions &
  ModelOptions &
  Partial<
    Pick<
      ExplainSettings,
      'mask' | 'loss' | 'joint' | 'block' | 'text' | 'paper' | 'explainer' | 'members' | 'trainRows'
    >
  > & {
    method?: 'cxplain' | 'granger' | 'shap'
    rows?: RowRange
    background?: RowRange
    apply?: string
    class?: string
  }

const rowsPerPage = 500
const settings = explainSettingsSchema.shape

const targetOptions = ['mask', 'loss', 'joint', 'block', 'text', 'trainRows'] as const
const networkOptions = ['paper', 'explainer', 'members'] as const
const shapOptions = ['background', 'class', 'shapley'] as const
const unusedBy = {
  cxplain: shapOptions,
  granger: [...shapOptions, ...networkOptions],
  shap: [...targetOptions, ...networkOptions],
}

const flagOf = (name: string) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`

function requireRows(rows: RowRange | undefined, total: number): void {
  if (!rows || rows.last < total) return
  throw badRequest(
    `There is no row ${rows.last}: the file has ${countOf(total, 'row')}, counted from 0 to ${total - 1}.`,
  )
}

/** The project's explanation by this method if it has one, and else its other. */
async function preferring(call: Call, method: ExplainSettings['method'] | undefined) {
  const saved = await call('cxplain.get', {})
  if (!method || !saved?.hasOther || saved.settings.method === method) return saved
  await call('cxplain.switch', {})
  return call('cxplain.get', {})
}

/** A project's explainer is used again where today's methods made it with the same settings. */
async function explanationFor(call: Call, options: ExplainOptions): Promise<Explanation> {
  const wanted = explainSettingsSchema.parse({
    ...Object.fromEntries([...targetOptions, ...networkOptions].map((name) => [name, options[name]])),
    method: options.method,
    image: options.image,
    rows: options.project === undefined ? 'all' : 'working',
  })
  const saved = await preferring(call, wanted.method)
  if (!saved || saved.stale || saved.earlier || !isDeepStrictEqual(saved.settings, wanted))
    return call('cxplain.compute', wanted)
  printNote('The project already holds this explanation, so it is used again.')
  return saved
}

/** The project passes on its kinds, for those of the columns that `--apply`'s file has. */
const appliedReading = (options: ExplainOptions) => ({ ...readingOf(options), kinds: undefined })

async function printRows(
  call: Call,
  project: ProjectState,
  explanation: Explanation,
  options: ExplainOptions,
  mayMeasure: boolean,
) {
  explanation.warnings.forEach(printNote)
  const reading = appliedReading(options)
  const applied = options.apply && (await call('cxplain.apply', { file: options.apply, reading }))
  if (applied) applied.notes.forEach(printNote)
  const total = applied ? applied.rows : project.source.rows
  requireRows(options.rows, total)
  const { first, last } = options.rows ?? { first: 0, last: total - 1 }
  const source = applied ? 'applied' : 'project'
  const measure = mayMeasure && options.rows !== undefined && !applied
  async function* pages(): AsyncGenerator<ExplainedRow[]> {
    let [printed, unreliable] = [0, 0]
    for (let from = first; from <= last; from += rowsPerPage) {
      const count = Math.min(rowsPerPage, last + 1 - from)
      const { rows } = await call('cxplain.rows', { source, from, count, measure })
      printed += rows.length
      unreliable += rows.filter((row) => row.unreliable).length
      yield rows
    }
    const skipped = last + 1 - first - printed
    if (skipped > 0)
      printNote(
        `Left out ${countOf(skipped, 'row')} without Ω: unlabelled, unpredicted, filtered out, outside the sample or held back for the test.`,
      )
    if (unreliable > 0)
      printNote(`Marked ${countOf(unreliable, 'row')} as not to be relied on: the intervals are too wide.`)
  }
  if (options.json) await printJson(explanation, pages())
  else await printReadable(explanation, options.rows || applied ? pages() : null)
}

async function explainTable(call: Call, project: ProjectState, options: ExplainOptions): Promise<void> {
  if (!options.apply) requireRows(options.rows, project.source.rows)
  await wrapFromOptions(call, options)
  if (options.method !== 'shap')
    return printRows(call, project, await explanationFor(call, options), options, true)
  await explainShap(call, { ...options, reading: appliedReading(options) })
}

async function explainProject(call: Call, path: string, options: ExplainOptions): Promise<void> {
  const project = await call('project.open', { path })
  const { method, apply } = options
  // Another file seldom has the labels that Ω needs.
  const saved = method === 'shap' ? null : await preferring(call, method ?? (apply ? 'cxplain' : undefined))
  if (!saved || (method && saved.settings.method !== method)) {
    throw badRequest(
      method
        ? `${path} holds nothing by --method ${method} to print: run "winnow explain FILE --target Y --method ${method} --project ${path}".`
        : `${path} holds no explainer: train one with "winnow explain FILE --target Y --project ${path}".`,
    )
  }
  if (saved.stale) printNote('The data or the model has changed since this explainer was trained.')
  if (saved.earlier) printNote(describeEarlier('the explanations'))
  await printRows(call, project, saved, options, false)
}

const projectOptions = new Set(['method', 'rows', 'apply', 'json', 'threads', 'backend'])

function explain(file: string, options: ExplainOptions): Promise<void> {
  if (file.endsWith('.winnow')) {
    const extra = Object.keys(options).find(
      (name) => !projectOptions.has(name) && !(name in readingOf(options)),
    )
    if (!extra) return withWorkbench(options, (call) => explainProject(call, file, options))
    throw badRequest(
      `A project's explainer is used as it was trained, so ${flagOf(extra)} does not apply: leave it out, or give the table and --project.`,
    )
  }
  if (options.target === undefined) throw badRequest('Name the column to predict with --target.')
  const method = options.method ?? 'cxplain'
  const unused = unusedBy[method].find((name) => options[name] !== undefined)
  if (unused) throw badRequest(`--method ${method} has no use for ${flagOf(unused)}: leave it out.`)
  // Which columns a study leaves out matters only where a learner is fitted to the others.
  const fitsColumns = !options.model && !options.command && !options.text && !options.image
  return withTable(file, options, (call, project) => explainTable(call, project, options), {
    notes: fitsColumns ? 'all' : 'reading',
  })
}

export const command = addModelOptions(
  addLearnerOption(
    tableCommand(
      'explain',
      "explain a model's predictions row by row; FILE may be a folder of images, or a project",
      'optional',
    ),
  ),
)
  .optionsGroup('Explaining:')
  .addOption(new Option('--method <name>', 'default: cxplain').choices(['cxplain', 'granger', 'shap']))
  .option('--rows <A-B>', 'the rows to print, counted from 0', parseRowRange)
  .option('--apply <file>', 'explain the rows of another file or folder')
  .option('--text <column>', "explain this column's words")
  .addOption(
    new Option('--mask <name>', 'what replaces a feature (default: sample for a table)').choices(
      maskSchema.options,
    ),
  )
  .addOption(
    new Option('--loss <name>', 'default: the one that suits the method and the target').choices(
      lossSchema.options,
    ),
  )
  .option('--paper', 'train as the paper does: on the labels, masking one feature at a time')
  .option(
    '--joint',
    'also measure each feature with the most helpful others masked (default, except with --paper or granger)',
  )
  .option('--no-joint', 'mask one feature at a time')
  .option(
    '--block <pixels>',
    'the side of the squares that are masked in an image',
    parseNumber(settings.block),
  )
  .addOption(
    new Option('--explainer <name>', 'default: the one that suits the data').choices(explainerSchema.options),
  )
  .option(
    '--members <count>',
    'networks in the ensemble, 1 to 100 (default: 20)',
    parseNumber(settings.members),
  )
  .option('--level <share>', 'the level of intervals (default: 0.9)', parseNumber(setupSchema.shape.level))
  .option(
    '--train-rows <count>',
    'the most rows to measure Ω on (default: up to 5000)',
    parseNumber(settings.trainRows),
  )
  .option('--background <A-B>', 'for shap: the rows that stand in for an absent column', parseRowRange)
  .option('--class <name>', 'for shap: the class to explain (default: the last)')
  .addOption(
    new Option('--shapley <mode>', 'for shap (default: by the number of columns)').choices([
      'exact',
      'sampled',
    ]),
  )
  .action(explain)
