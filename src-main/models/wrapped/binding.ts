import { z } from 'zod'
import { imageShapeSchema, outputKindSchema } from '../../../src-shared/wrapping.ts'
import { cellText, columnNamed, hasLevels } from '../../table/columns.ts'
import { makeFeatures } from '../../table/features.ts'
import { imageAt, resize, valuesPerImage } from '../../table/images/images.ts'
import type { Column, LevelColumn, Table } from '../../table/table.ts'
import { badModel, type Cells, type Feed } from './runtime.ts'

const boundInputSchema = z.object({
  input: z.string(),
  column: z.string(),
  takes: z.enum(['number', 'text', 'any']),
  /** A number input that is given the place of the cell in this list. */
  levels: z.array(z.string()).optional(),
  missingText: z.string().optional(),
})
export type BoundInput = z.infer<typeof boundInputSchema>

/** How a table's cells reach a model, with nothing left to work out. */
export const intakeSchema = z.object({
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

function cellsFor(
  { takes, levels, missingText }: BoundInput,
  column: Column,
  rows: number,
  divide: number,
): Cells {
  if (takes === 'text' || (takes === 'any' && column.kind !== 'number'))
    return Array.from({ length: rows }, (_, row) => cellText(column, row) ?? missingText ?? null)
  const spec = { name: column.name, column: column.name, levels: levels ?? null, datePart: null }
  const values =
    levels || hasLevels(column) ? makeFeatures({ rows, columns: [column] }, [spec])[0].values : column.values
  if (divide === 1 || levels) return values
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
  const cells = pictures
    ? pixelsFor(columns[0] as LevelColumn, pictures, divide)
    : inputs.map((input, index) => cellsFor(input, columns[index], rows, divide))
  return { rows, cells, shape }
}
