import type { ExplainSettings } from '../../../src-shared/api/cxplain.ts'
import type { ResultOf } from '../../../src-shared/api/index.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { formatCount } from '../../../src-shared/format.ts'
import type { ImageShape } from '../../../src-shared/wrapping.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { columnsNamed } from '../../cxplain/cells.ts'
import type { Population } from '../../cxplain/masks/population.ts'
import { imageSubject, tableSubject, textSubject, type Subject } from '../../cxplain/subjects.ts'
import { imageShapeOf } from '../../models/image-layout.ts'
import { cellsOf, columnNamed, hasLevels } from '../../table/columns.ts'
import { describeShape, valuesPerImage } from '../../table/images/images.ts'
import { applyRepairs } from '../../table/repairs.ts'
import { candidateColumns } from '../../table/roles.ts'
import type { Table } from '../../table/table.ts'
import { quoted } from '../../table/wording.ts'
import type { OpenProject } from '../context.ts'
import { variablesOf } from '../model/rows.ts'
import { wrappingDocument } from '../model/stored-wrapping.ts'
import type { Study } from '../study.ts'

/** The column that holds a folder's images. */
export function folderImages({ columns }: Table): { column: string; shape: ImageShape } | null {
  for (const column of columns.filter(hasLevels)) {
    if (!column.images) continue
    const { height, width, channels } = column.images
    return { column: column.name, shape: { height, width, channels } }
  }
  return null
}

/** Words are the default where the wrapped model, or else the table, has nothing but one text. */
export function findSubjects(project: OpenProject): ResultOf<'cxplain.subjects'> {
  const folder = folderImages(project.table)
  if (folder) return { texts: [], text: null, image: folder.shape, isFolder: true }
  const wrapped = project.store.get(wrappingDocument)
  const read = wrapped && [...new Set(wrapped.binding.inputs.map(({ column }) => column))]
  const columns = read ? columnsNamed(project.table, read) : candidateColumns(project.table, project.setup)
  const texts = columns.filter(({ kind }) => kind === 'text').map(({ name }) => name)
  const text = columns.length === 1 ? (texts[0] ?? null) : null
  return {
    texts,
    text,
    image: wrapped && imageShapeOf(wrapped.binding.shape, wrapped.wrapping),
    isFolder: false,
  }
}

/** The settings' text or image, or the project's own. */
export function chosenSubject(project: OpenProject, settings: ExplainSettings) {
  if (settings.text !== null && settings.image)
    throw badRequest('Explain either a text or an image, not both.')
  const found = findSubjects(project)
  if (
    found.isFolder &&
    settings.image &&
    describeShape(settings.image) !== describeShape(found.image ?? settings.image)
  )
    throw badRequest(
      message`This folder's images have a size of their own[, so ${remedy('explain-image')} is not needed: leave it out].`,
    )
  const text = settings.text ?? (settings.image ? null : found.text)
  if (text === null) return { text, image: settings.image ?? found.image }
  const column = columnNamed(project.table, text, 'to explain word by word')
  if (!hasLevels(column) || column.images || text === project.setup.target)
    throw badRequest(
      message`${quoted(text)} is not a text that the model can read[: give ${remedy('explain-text')} a column of sentences].`,
    )
  return { text, image: null }
}

export function populationOf(table: Table, rows: Int32Array, { weight, seed }: Setup): Population {
  const weights = weight === null ? null : cellsOf(columnNamed(table, weight))
  const weightOf = (row: number) => weights?.[row] ?? 1
  return { table, rows: Array.from(rows).filter((row) => weightOf(row) > 0), weightOf, seed }
}

/** `inputs` are the columns of `table` that the model reads. */
export function subjectOf(
  project: OpenProject,
  table: Table,
  settings: ExplainSettings,
  inputs: string[],
): Subject {
  const study = project.study()
  const { setup } = study
  const { text, image } = chosenSubject(project, settings)
  if (settings.block !== null && !image)
    throw badRequest(
      message`Blocks are for images[: give ${remedy('explain-image')} too, or no ${remedy('set-block')}].`,
    )
  if (text !== null) {
    if (settings.mask)
      throw badRequest(message`A word is masked by dropping it[: leave out ${remedy('set-mask')}].`)
    if (inputs.includes(text)) return textSubject(table, text)
    throw badRequest(
      message`The model does not read ${quoted(text)}[: give ${remedy('explain-text')} a column that it reads].`,
    )
  }
  // A row without a label can lend its values to a mask; one that a filter leaves out is not of the population.
  const rows =
    settings.rows === 'all' ? applyRepairs(project.table, setup.repairs).rows : study.working.tableRows
  const population = populationOf(table, rows, setup)
  if (inputs.length === 0) throw badRequest('The model reads no column, so there is nothing to explain.')
  if (!image) return tableSubject(population, variablesOf(inputs, study), settings.mask)
  const folder = folderImages(table)
  const columns = folder ? [folder.column] : pixelColumns(study, inputs, image)
  const withRegions = inputs.some((name) => name !== folder?.column)
  return imageSubject(population, {
    columns,
    shape: image,
    block: settings.block,
    mask: settings.mask,
    withRegions,
  })
}

/** A learner leaves out the pixels that never change, so its inputs alone may not make an image. */
function pixelColumns({ table, setup }: Study, inputs: string[], shape: ImageShape): string[] {
  const size = valuesPerImage(shape)
  const columns = inputs.length === size ? columnsNamed(table, inputs) : candidateColumns(table, setup)
  const text = columns.find(hasLevels)
  if (text)
    throw badRequest(
      message`${quoted(text.name)} is not a number, so it cannot be a pixel: leave it out[ with ${remedy('ignore-column')}].`,
    )
  if (columns.length === size) return columns.map(({ name }) => name)
  throw badRequest(
    `An image of ${describeShape(shape)} has ${formatCount(size)} values, but there are ${formatCount(columns.length)} columns for it: correct its size, or ignore the columns that are not pixels.`,
  )
}
