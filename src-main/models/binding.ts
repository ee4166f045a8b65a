import { z } from 'zod'
import { badModel } from '../../src-shared/errors.ts'
import { messageSchema } from '../../src-shared/message.ts'
import { imageShapeSchema, outputKindSchema } from '../../src-shared/wrapping.ts'
import { remembered } from '../compute/remembered.ts'
import { cellValue, columnNamed, hasLevels, valueText } from '../table/columns.ts'
import { levelFinder, makeFeatures } from '../table/features.ts'
import { imageAt, resize, valuesPerImage } from '../table/images/images.ts'
import type { Column, LevelColumn, Table } from '../table/table.ts'
import { gapValue, indicatorFinder, pandasGapsUnknownTo } from './indicators.ts'
import { calibrationSchema } from './margins.ts'
import { type Cells, type Feed } from './runtime.ts'
import type { KnownCategories } from './written-cells.ts'

const boundInputSchema = z.object({
  input: z.string(),
  column: z.string(),
  takes: z.enum(['number', 'text', 'any']),
  /** The categories that the model knows. An input of numbers is given the cell's place among them. */
  levels: z.array(z.string()).optional(),
  missingText: z.string().optional(),
  /** Texts that were gaps in training. */
  gapTexts: z.array(z.string()).optional(),
  /** The input is 1 where the column has this value, and 0 elsewhere. */
  indicates: z.string().optional(),
})
export type BoundInput = z.infer<typeof boundInputSchema>

/** How a table's cells reach a model, with nothing left to work out. */
const intakeSchema = z.object({
  /** In the order that the model reads them. */
  inputs: z.array(boundInputSchema),
  shape: z.array(z.int()).nullable(),
  divide: z.number(),
  /** Set where the one input is a column of whole images. */
  pictures: imageShapeSchema.extend({ channelsFirst: z.boolean() }).nullable(),
})
export type Intake = z.infer<typeof intakeSchema>

/** With what the model's numbers mean. */
export const bindingSchema = intakeSchema.extend({
  output: outputKindSchema,
  /** In the order of the model's outputs. A single output is the second of two classes. */
  classes: z.array(z.string()).nullable(),
  /** Turns margins into probabilities, once there have been rows to fit it on. */
  calibration: calibrationSchema.optional(),
  /** What was assumed in settling all this. */
  notes: z.array(messageSchema),
})
export type Binding = z.infer<typeof bindingSchema>

/** The name under which a command is sent an input: its own, or else its column's. */
export const sentName = ({ input, column }: BoundInput): string => (/^#\d+$/.test(input) ? column : input)

/** The batch's columns in the order of the model's inputs. */
export function inputColumns({ inputs }: Intake, batch: Table): Column[] {
  const byName = new Map(batch.columns.map((column) => [column.name, column]))
  return inputs.map(
    ({ column }) => byName.get(column) ?? columnNamed(batch, column, 'in this file, and the model needs it'),
  )
}

/** A model may have been trained on padded cells and be given trimmed ones, or the reverse. */
export function knownLevelFinder(levels: string[]): (text: string) => number {
  const tidied = (text: string) => text.trim().normalize()
  const exact = new Map(levels.map((level, code) => [level, code]))
  const find = levelFinder(levels.map(tidied))
  return (text) => exact.get(text) ?? find(tidied(text))
}

const finderOf = remembered(knownLevelFinder)

/** For each column that has indicators, their values. */
const indicatedBy = remembered((inputs: BoundInput[]) => {
  const indicators = inputs.flatMap(({ column, indicates }) =>
    indicates === undefined ? [] : { column, indicates },
  )
  return new Map(
    Array.from(
      Map.groupBy(indicators, ({ column }) => column),
      ([column, own]) => {
        const values = own.map(({ indicates }) => indicates)
        return [column, { values, find: indicatorFinder(values), missingText: gapValue }]
      },
    ),
  )
})

/** What the model knows of each of the table's columns that it reads as categories or text. */
export function categoriesRead({ inputs }: Intake, { columns }: Table): Map<string, KnownCategories> {
  const texts = new Set(columns.filter(hasLevels).map(({ name }) => name))
  const known = new Map<string, KnownCategories>(indicatedBy(inputs))
  for (const { column, takes, levels, missingText } of inputs)
    if (levels || takes === 'text' || (takes === 'any' && texts.has(column)))
      known.set(column, { find: finderOf(levels ?? []), missingText })
  return known
}

/** Converts each distinct cell once. */
function converted<Cell>(
  column: Column,
  rows: number,
  convert: (text: string) => Cell,
  gap: Cell,
  gapTexts: string[],
): Cell[] {
  const known = new Map([[NaN, gap]])
  const cells = new Array<Cell>(rows)
  for (let row = 0; row < rows; row++) {
    const value = cellValue(column, row)
    let cell = known.get(value)
    if (cell === undefined) {
      const text = valueText(column, value)
      known.set(value, (cell = gapTexts.includes(text) ? gap : convert(text)))
    }
    cells[row] = cell
  }
  return cells
}

function cellsFor(
  { takes, levels, missingText, gapTexts = [] }: BoundInput,
  column: Column,
  rows: number,
  divide: number,
): Cells {
  if (takes === 'text' || (takes === 'any' && (levels || column.kind !== 'number')))
    return converted<string | null>(
      column,
      rows,
      (text) => levels?.[finderOf(levels)(text)] ?? text,
      missingText ?? null,
      gapTexts,
    )
  if (levels) {
    const gap = missingText === undefined ? NaN : finderOf(levels)(missingText)
    return Float64Array.from(converted(column, rows, finderOf(levels), gap, gapTexts))
  }
  const spec = { name: column.name, column: column.name, levels: null, datePart: null }
  const values = hasLevels(column)
    ? makeFeatures({ rows, columns: [column] }, [spec])[0].values
    : column.values
  if (divide === 1) return values
  const divided = new Float64Array(rows)
  for (let row = 0; row < rows; row++) divided[row] = values[row] / divide
  return divided
}

/** Stretched to the model's size where that differs, with grey repeated for a model that wants colour. */
function pixelsFor(
  { name, images, codes }: LevelColumn,
  wanted: NonNullable<Intake['pictures']>,
  divide: number,
): Float32Array {
  if (!images)
    throw badModel(`The model takes images, but the column "${name}" holds none: give it a folder of images.`)
  const { channels, channelsFirst } = wanted
  if (images.channels > channels)
    throw badModel('The model takes grey images, but these are in colour: save them as grey.')
  const area = wanted.height * wanted.width
  const size = valuesPerImage(wanted)
  const fits = images.height === wanted.height && images.width === wanted.width
  const pixels = new Float32Array(codes.length * size)
  codes.forEach((code, row) => {
    const image = fits ? imageAt(images, code) : resize(imageAt(images, code), images, wanted)
    for (let channel = 0; channel < channels; channel++) {
      const from = Math.min(channel, images.channels - 1)
      const [to, step] = channelsFirst ? [row * size + channel * area, 1] : [row * size + channel, channels]
      for (let pixel = 0; pixel < area; pixel++)
        pixels[to + pixel * step] = image[pixel * images.channels + from] / divide
    }
  })
  return pixels
}

/** `batch` holds `inputColumns`. */
export function feedOf({ inputs, shape, divide, pictures }: Intake, { rows, columns }: Table): Feed {
  const indicated = new Map(
    Array.from(indicatedBy(inputs), ([name, { values, find }]) => {
      const column = columns[inputs.findIndex((input) => input.column === name)]
      const named = (text: string) => values[find(text)] ?? null
      return [name, converted<string | null>(column, rows, named, gapValue, pandasGapsUnknownTo(find))]
    }),
  )
  const cells = pictures
    ? pixelsFor(columns[0] as LevelColumn, pictures, divide)
    : inputs.map((input, index) =>
        input.indicates === undefined
          ? cellsFor(input, columns[index], rows, divide)
          : Float64Array.from(indicated.get(input.column) ?? [], (value) =>
              Number(value === input.indicates),
            ),
      )
  return { rows, cells, shape }
}
