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
import { bindInput, distinctTexts, gapNotes, indicatorNote } from './bind-input.ts'
import { knownLevelFinder, type BoundInput, type Intake } from './binding.ts'
import { layoutOf, planesFirst } from './image-layout.ts'
import { borneOut, indicatorFinder, possibleIndicators } from './indicators.ts'
import { answered, columnsInOrder, matchInputs, type Offer } from './match-inputs.ts'
import { mayCode, placeLevels } from './place-levels.ts'
import { type InputSpec, type Signature } from './runtime.ts'
import { asWritten, type KnownCategories, type WrittenCells } from './written-cells.ts'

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
export async function planIntake(
  signature: Signature,
  offer: Offer,
  wrapping: Wrapping,
): Promise<IntakePlan> {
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
  const specs = signature.inputs ?? Array<InputSpec>(count).fill(anyInput)
  const arrange = (columns: Column[]) => (image?.channelsFirst ? planesFirst(columns, image) : columns)
  const { matches, notes } = matchInputs(
    specs,
    offer,
    wrapping.inputs ?? [],
    signature.keepsNames ?? false,
    arrange,
  )
  const inputs = await bindInputs(specs, matches, { signature, offer, wrapping }, notes)
  return { matches, intake: inputs && { inputs, shape, divide: wrapping.divide ?? 1, pictures: null }, notes }
}

/** Null while an input has no column. Indicators are answered in `matches`. */
async function bindInputs(
  given: InputSpec[],
  matches: InputMatch[],
  { signature, offer, wrapping }: { signature: Signature; offer: Offer; wrapping: Wrapping },
  notes: Message[],
): Promise<BoundInput[] | null> {
  const { rows } = offer.table
  const byName = new Map(offer.table.columns.map((column) => [column.name, column]))
  const lists = signature.unplacedLevels ?? []
  const possible = possibleIndicators(
    given,
    matches,
    [...byName.keys()].filter((name) => name !== offer.target),
  )
  const mayHaveLevels = (spec: InputSpec) =>
    spec.kind === 'category' || spec.levels || lists.some((list) => mayCode(spec, list))
  const written = await offer.written([
    ...matches.flatMap(({ column }, place) => (column !== null && mayHaveLevels(given[place]) ? column : [])),
    ...possible.map(({ column }) => column),
  ])
  const textsOf = (name: string, find: KnownCategories['find']) =>
    distinctTexts(asWritten(byName.get(name) as Column, written.get(name) as WrittenCells, { find }), rows)

  const indicatedIn = (name: string) =>
    textsOf(name, indicatorFinder(possible.filter(({ column }) => column === name).map(({ value }) => value)))
  const indicators = new Map(borneOut(possible, indicatedIn).map((own) => [own.place, own]))
  for (const { place, column, value } of indicators.values())
    matches[place] = {
      ...answered(matches[place].input, column, matches[place].by ?? 'name'),
      indicates: value,
    }
  if (matches.some(({ column }) => column === null)) return null

  const columns = matches.map(({ column }) => byName.get(column as string) as Column)
  const findListed = knownLevelFinder([...new Set(lists.flat())])
  const specs =
    lists.length === 0
      ? given
      : placeLevels(given, lists, (place) =>
          indicators.has(place) ? null : textsOf(columns[place].name, findListed),
        )
  const inputs = specs.map((own, place): BoundInput => {
    const [{ input, indicates }, column] = [matches[place], columns[place]]
    if (indicates !== undefined) return { input, column: column.name, takes: 'number', indicates }
    const spec = { ...own, missingText: wrapping.missingText ?? own.missingText }
    const textsFor = (levels: string[]) => textsOf(column.name, knownLevelFinder(levels))
    return bindInput({ spec, input, column, rows, textsFor }, signature, notes)
  })
  const repeated: string[] = []
  for (const [name, readers] of Map.groupBy(inputs, ({ column }) => column)) {
    if (readers.every(({ indicates }) => indicates !== undefined))
      notes.push(indicatorNote(name, readers, indicatedIn(name)))
    else if (readers.length > 1) repeated.push(name)
  }
  notes.push(...gapNotes(inputs, columns, rows))
  if (repeated.length > 0) notes.push(`More than one input is given ${quotedList(repeated)}.`)
  if (inputs.some(({ column }) => column === offer.target))
    notes.push('The model is given the target itself, so its score means nothing.')
  return inputs
}
