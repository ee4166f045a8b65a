import type { InputMatch } from '../../src-shared/api/model.ts'
import { badModel } from '../../src-shared/errors.ts'
import { countOf } from '../../src-shared/format.ts'
import type { Message } from '../../src-shared/message.ts'
import type { Wrapping } from '../../src-shared/wrapping.ts'
import { product } from '../compute/statistics.ts'
import { hasLevels } from '../table/columns.ts'
import { describeShape, valuesPerImage, type Images } from '../table/images/images.ts'
import type { Column, LevelColumn } from '../table/table.ts'
import { quotedList } from '../table/wording.ts'
import { bindInput, gapNotes, placeLevels } from './bind-input.ts'
import type { Intake } from './binding.ts'
import { layoutOf, planesFirst } from './image-layout.ts'
import { answered, columnsInOrder, matchInputs, type Offer } from './match-inputs.ts'
import { type InputSpec, type Signature } from './runtime.ts'

export interface IntakePlan {
  matches: InputMatch[]
  /** Null while an input has no column. */
  intake: Intake | null
  notes: Message[]
}

function planPictures(signature: Signature, column: LevelColumn, wrapping: Wrapping): IntakePlan {
  const { height, width, channels } = column.images as Images
  const size = { height, width, channels }
  const { shape, image } = layoutOf(signature, wrapping, valuesPerImage(size), size)
  const stretched = image && (image.height !== size.height || image.width !== size.width)
  return {
    matches: [answered('image', column.name, 'position')],
    intake: {
      inputs: [{ input: 'image', column: column.name, takes: 'number' }],
      shape,
      divide: wrapping.divide ?? 1,
      pictures: image,
    },
    notes: stretched ? [`The images are stretched to the model's ${describeShape(image)}.`] : [],
  }
}

/** Works out how the table's cells reach the model. What has no answer that the analyst could choose is thrown. */
export function planIntake(signature: Signature, offer: Offer, wrapping: Wrapping): IntakePlan {
  const { table } = offer
  const takesTensor = signature.shape !== null
  const pictures = table.columns.filter(hasLevels).find(({ images }) => images)
  if (pictures && (takesTensor || !signature.inputs)) return planPictures(signature, pictures, wrapping)

  const anyInput: InputSpec = { name: null, kind: takesTensor ? 'number' : 'any' }
  const offered = signature.inputs?.length ?? columnsInOrder(offer, null, [anyInput]).columns.length
  const { shape, image } = layoutOf(signature, wrapping, offered, null)
  const count = shape ? product(shape) : offered
  if (count === 0) throw badModel('The table offers the model no column: ignore fewer columns.')
  if (image && valuesPerImage(image) !== count)
    throw badModel(
      `The model takes ${countOf(count, 'column')}, but an image of ${describeShape(image)} has ${valuesPerImage(image)}: give the size that it was trained on.`,
    )
  let specs = signature.inputs ?? Array<InputSpec>(count).fill(anyInput)
  const arrange = (columns: Column[]) => (image?.channelsFirst ? planesFirst(columns, image) : columns)
  const { matches, notes } = matchInputs(
    specs,
    offer,
    wrapping.inputs ?? [],
    signature.keepsNames ?? false,
    arrange,
  )
  if (matches.some(({ column }) => column === null)) return { matches, intake: null, notes }

  const byName = new Map(table.columns.map((column) => [column.name, column]))
  const columns = matches.map(({ column }) => byName.get(column as string) as Column)
  if (signature.unplacedLevels) specs = placeLevels(specs, columns, table.rows, signature.unplacedLevels)
  const { rows } = table
  const inputs = specs.map((own, index) => {
    const spec = { ...own, missingText: wrapping.missingText ?? own.missingText }
    return bindInput({ spec, input: matches[index].input, column: columns[index], rows }, signature, notes)
  })
  notes.push(...gapNotes(inputs, columns, rows))
  const repeated = [...Map.groupBy(inputs, ({ column }) => column)]
    .filter(([, readers]) => readers.length > 1)
    .map(([name]) => name)
  if (repeated.length > 0) notes.push(`More than one input is given ${quotedList(repeated)}.`)
  if (inputs.some(({ column }) => column === offer.target))
    notes.push('The model is given the target itself, so its score means nothing.')
  return { matches, intake: { inputs, shape, divide: wrapping.divide ?? 1, pictures: null }, notes }
}
