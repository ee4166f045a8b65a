import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { z } from 'zod'
import { joinWords } from '../../src-shared/command-words.ts'
import { outputKindSchema, type ModelCommand } from '../../src-shared/wrapping.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { range } from '../compute/statistics.ts'
import { hasLevels } from '../table/columns.ts'
import type { Column, Table } from '../table/table.ts'
import { feedOf, inputColumns, sentName, type Intake } from './binding.ts'
import { runInChunks } from './chunks.ts'
import { CommandProcess } from './command-process.ts'
import { mostInputs, type InputSpec } from './runtime.ts'
import type { ModelSource } from './source.ts'

const descriptionSchema = z.object({
  inputs: z.union([z.array(z.string()).min(1), z.int().min(1).max(mostInputs)]).nullish(),
  classes: z
    .array(z.union([z.string(), z.number(), z.boolean()]).transform(String))
    .min(2)
    .nullish(),
  categories: z.record(z.string(), z.array(z.string())).nullish(),
  output: outputKindSchema.nullish(),
  fit: z.boolean().default(false),
})

const number = z.number().nullable()

const predictionsSchema = (rows: number) =>
  z.object({
    predictions: z
      .array(z.union([number.transform((value) => [value]), z.array(number).min(1)]))
      .length(rows, `expected one for each of the ${rows} rows`)
      .refine(
        (all) => all.every(({ length }) => length === all[0].length),
        'expected as many numbers for every row',
      ),
  })

const booleanWord = /^(?:true|false)$/i

/** pandas and R read such a column as booleans, and an encoder fitted to those takes the words for new categories. */
const holdsBooleans = (column: Column) =>
  hasLevels(column) && column.levels.every((level) => booleanWord.test(level))

const asBoolean = (cell: string | number | null) =>
  typeof cell === 'string' && booleanWord.test(cell) ? cell.toLowerCase() === 'true' : cell

/** JSON turns NaN into null. */
function rowsOf(intake: Intake, batch: Table) {
  const { rows, cells } = feedOf(intake, batch)
  const width = cells.length / rows
  const booleans = batch.columns.map((column, place) => !intake.inputs[place].levels && holdsBooleans(column))
  return {
    columns: intake.inputs.map(sentName),
    rows: range(rows).map((row) =>
      cells instanceof Float32Array
        ? [...cells.subarray(row * width, (row + 1) * width)]
        : cells.map((column, place) => (booleans[place] ? asBoolean(column[row]) : column[row])),
    ),
  }
}

export interface FitRequest {
  /** Numbers, or places in the model's list of classes. */
  target: number[]
  weights: number[] | null
  /** The inputs that are held constant, to stand for their removal. */
  dropped: string[]
  seed: number
}

export interface CommandSource extends ModelSource {
  /** From then on this process predicts with the refitted model. */
  fit(intake: Intake, batch: Table, request: FitRequest, signal: AbortSignal): Promise<void>
}

/** Covers the files that the command names, so that results for a model that was saved again are not reused. */
export function commandFingerprint({ words, folder }: ModelCommand): string {
  const files = words.map((word) => {
    try {
      const found = statSync(resolve(folder, word))
      return found.isFile() ? [found.size, found.mtimeMs] : null
    } catch {
      return null
    }
  })
  return fingerprint(words, folder, files)
}

/** The program starts at the first question. */
export function commandSource(command: ModelCommand): CommandSource {
  let started: CommandProcess | undefined
  const program = () => (started ??= new CommandProcess(command))
  return {
    fingerprint: commandFingerprint(command),
    async describe(signal) {
      const { inputs, classes, categories, output, fit } = await program().ask(
        { call: 'describe' },
        descriptionSchema,
        signal,
      )
      const names = typeof inputs === 'number' ? Array<null>(inputs).fill(null) : inputs
      const levelsOf = new Map<string | null, string[]>(Object.entries(categories ?? {}))
      return {
        summary: `Command: ${joinWords(command.words)}`,
        inputs: names?.map((name): InputSpec => ({ name, kind: 'any', levels: levelsOf.get(name) })) ?? null,
        shape: null,
        classes: classes ?? null,
        output: output ?? null,
        keepsNames: true,
        // A calibration holds for one fit only.
        canFit: fit && output !== 'margins',
        notes: [],
      }
    },
    run: (intake, batch, signal) =>
      runInChunks(intake, batch, 1, async (chunk) => {
        const question = { call: 'predict', ...rowsOf(intake, chunk) }
        const { predictions } = await program().ask(question, predictionsSchema(chunk.rows), signal)
        return { values: Float64Array.from(predictions.flat(), (value) => value ?? NaN), logits: null }
      }),
    async fit(intake, batch, request, signal) {
      const question = {
        call: 'fit',
        ...rowsOf(intake, { rows: batch.rows, columns: inputColumns(intake, batch) }),
        ...request,
      }
      await program().ask(question, z.object({}), signal)
    },
    close: async () => started?.close(),
  }
}
