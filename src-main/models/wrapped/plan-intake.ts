import type { InputMatch } from '../../../src-shared/api/model.ts'
import { countOf } from '../../../src-shared/format.ts'
import type { Wrapping } from '../../../src-shared/wrapping.ts'
import { hasLevels, tally, valuesAt, everyRow, valueText } from '../../table/columns.ts'
import { levelFinder } from '../../table/features.ts'
import { describeShape, valuesPerImage, type Images } from '../../table/images/images.ts'
import { truthOf } from '../../table/read/marks.ts'
import type { Column, LevelColumn } from '../../table/table.ts'
import { quoted, quotedList } from '../../table/wording.ts'
import type { BoundInput, Intake } from './binding.ts'
import { layoutOf, planesFirst } from './image-layout.ts'
import { columnsInOrder, matchInputs, type Offer } from './match-inputs.ts'
import { badModel, type InputSpec, type Signature } from './runtime.ts'

export interface IntakePlan {
  matches: InputMatch[]
  /** Null while an input has no column. */
  intake: Intake | null
  notes: string[]
}

const byCodePoint = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0)

/** As NumPy and pandas sort categories. */
export function sortedLikePython(texts: readonly string[]): string[] {
  const areNumbers = texts.every((text) => text.trim() !== '' && Number.isFinite(Number(text)))
  return texts.toSorted(areNumbers ? (a, b) => Number(a) - Number(b) : byCodePoint)
}

export function distinctTexts(column: Column, rows: number): string[] {
  return Array.from(tally(valuesAt(column, everyRow(rows))).values, (value) => valueText(column, value))
}

const readsAsNumbers = ({ levels }: LevelColumn) =>
  levels.every((level) => Number.isFinite(Number(truthOf(level) ?? level)))

/** Each list goes to the next input that is a category, or whose column holds only that list's values. */
function placeLevels(specs: InputSpec[], columns: Column[], rows: number, lists: string[][]): InputSpec[] {
  const waiting = [...lists]
  const placed = specs.map((spec, index) => {
    if (waiting.length === 0) return spec
    const find = levelFinder(waiting[0])
    const known = distinctTexts(columns[index], rows).map((text) => !Number.isNaN(find(text)))
    const fits = hasLevels(columns[index])
      ? known.includes(true)
      : spec.kind === 'category' && known.length > 0 && !known.includes(false)
    return fits ? { ...spec, levels: waiting.shift() } : spec
  })
  if (waiting.length === 0) return placed
  throw badModel(
    `The model was trained on a pandas column with the categories ${quotedList(waiting[0])}, and no column here is plainly that one: wrap the model as a command instead.`,
  )
}

function bindInput(
  spec: InputSpec,
  input: string,
  column: Column,
  signature: Signature,
  rows: number,
  notes: string[],
): BoundInput {
  const bound = { input, column: column.name }
  const name = quoted(column.name)
  if (spec.kind === 'any') return { ...bound, takes: 'any' }
  if (spec.kind === 'text') return { ...bound, takes: 'text', missingText: spec.missingText }
  if (spec.levels) {
    const find = levelFinder(spec.levels)
    const unknown = distinctTexts(column, rows).filter((text) => Number.isNaN(find(text)))
    if (unknown.length > 0)
      notes.push(
        `The model does not know ${quotedList(unknown)} in ${name}, and reads such a cell as missing.`,
      )
    return { ...bound, takes: 'number', levels: spec.levels }
  }
  const holdsWords = hasLevels(column) && !readsAsNumbers(column)
  if (spec.kind === 'category' && (holdsWords || !signature.codesAreNumbers)) {
    const levels = sortedLikePython(distinctTexts(column, rows))
    if (levels.length <= (spec.highestCode ?? -1))
      throw badModel(
        `The model did not record the categories of ${name}, and it was trained on more than the ${levels.length} here, so they cannot be numbered: use a table with all of them, or save the model with a newer version of its library.`,
      )
    notes.push(
      `The model did not record the categories of ${name}, so they are numbered in sorted order, as pandas does. That is right only if it was trained on exactly these ${levels.length}: ${quotedList(levels)}.`,
    )
    return { ...bound, takes: 'number', levels }
  }
  if (holdsWords)
    throw badModel(
      `The model's input ${quoted(input)} takes numbers, but the column ${name} holds text such as ${quotedList(column.levels.slice(0, 2))}: choose another column, or export the model together with its encoder.`,
    )
  if (column.kind === 'date' && !signature.keepsNames)
    notes.push(`The dates of ${name} reach the model as milliseconds since 1970.`)
  return { ...bound, takes: 'number' }
}

function planPictures(signature: Signature, column: LevelColumn, wrapping: Wrapping): IntakePlan {
  const { height, width, channels } = column.images as Images
  const size = { height, width, channels }
  const { shape, image } = layoutOf(signature, wrapping, valuesPerImage(size), size)
  const stretched = image && (image.height !== size.height || image.width !== size.width)
  return {
    matches: [{ input: 'image', column: column.name, by: 'position', question: null, suggestions: [] }],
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
  const count = shape?.reduce((size, side) => size * side, 1) ?? offered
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
  const inputs = specs.map((spec, index) =>
    bindInput(
      { ...spec, missingText: wrapping.missingText ?? spec.missingText },
      matches[index].input,
      columns[index],
      signature,
      table.rows,
      notes,
    ),
  )
  const repeated = [...Map.groupBy(inputs, ({ column }) => column)]
    .filter(([, readers]) => readers.length > 1)
    .map(([name]) => name)
  if (repeated.length > 0) notes.push(`More than one input is given ${quotedList(repeated)}.`)
  if (inputs.some(({ column }) => column === offer.target))
    notes.push('The model is given the target itself, so its score means nothing.')
  return { matches, intake: { inputs, shape, divide: wrapping.divide ?? 1, pictures: null }, notes }
}
