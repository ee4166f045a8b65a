import type { ModelDraft } from '../../../src-shared/api/model.ts'
import { predictsProbabilities } from '../../../src-shared/catalog/targets.ts'
import { badModel, orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import { message, remedy, type Message } from '../../../src-shared/message.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import type { Wrapping } from '../../../src-shared/wrapping.ts'
import { range } from '../../compute/statistics.ts'
import { widthOf, type Model } from '../../models/model.ts'
import type { Binding, Intake } from '../../models/binding.ts'
import { boundModel, givesMargins } from '../../models/bound-model.ts'
import { takesImage } from '../../models/image-layout.ts'
import { answered, type Offer } from '../../models/match-inputs.ts'
import { distinctTexts } from '../../models/bind-input.ts'
import { planIntake } from '../../models/plan-intake.ts'
import { planOutputs } from '../../models/plan-outputs.ts'
import { type Signature } from '../../models/runtime.ts'
import type { ModelSource } from '../../models/source.ts'
import { samplePlaces, scan } from '../../table/checks/scan.ts'
import { flawOf } from '../../table/checks/unusable.ts'
import { cellText, columnNamed, everyRow, hasLevels } from '../../table/columns.ts'
import { applyRepairs } from '../../table/repairs.ts'
import type { Column, Table } from '../../table/table.ts'
import { quotedList } from '../../table/wording.ts'
import type { Context, OpenProject } from '../context.ts'
import { calibrated } from './calibration.ts'
import { alignedToTarget } from './current-model.ts'
import { modelTable, tableOf, writtenCells } from './model-table.ts'
import { modelRows } from './rows.ts'
import { scoreModel } from './score.ts'

const trialRows = 64
const shownRows = 5

function identifiersOf(table: Table): string[] {
  const { rows, columns } = table
  const [all, sample] = [everyRow(rows), samplePlaces(rows, columns.length)]
  const isIdentifier = (column: Column) => flawOf(scan(column, all, sample), table, all) === 'identifier'
  return columns.filter(isIdentifier).map(({ name }) => name)
}

function offerOf(context: Context): Offer {
  const { project } = context
  const { target, ignore, protect, group, time, weight, testColumn } = project.setup
  const table = tableOf(project)
  const roles = [group, time, weight, testColumn].filter((name) => name !== null)
  return {
    table,
    target,
    ignored: ignore,
    unlikely: [...roles, ...protect, ...identifiersOf(table)],
    written: (names) => writtenCells(context, names),
  }
}

/** The target's classes before any is merged or filtered out. */
function originalClassesOf({ table, setup }: OpenProject, target: string): string[] {
  const gaps = setup.repairs.filter(
    ({ kind, column }) => column === target && (kind === 'missing-codes' || kind === 'valid-range'),
  )
  return distinctTexts(columnNamed(applyRepairs(table, gaps, { lenient: true }).table, target), table.rows)
}

/** A file too short to study still shows its classes, but a few numbers are classes only to a model of several outputs. */
function targetClassesOf(project: OpenProject, outputs: number): string[] | null {
  const study = project.studyOrNull()
  const { target, task } = project.setup
  if (target === null || (task && !predictsProbabilities({ task }))) return null
  if (study) {
    const { classes } = study.all.target
    if (!classes || outputs <= classes.length) return classes
    // A model with more outputs than the study has classes was trained before they were merged or filtered.
    const original = originalClassesOf(project, target)
    return original.length === outputs ? original : classes
  }
  const column = columnNamed(project.table, target)
  const found = distinctTexts(column, project.table.rows)
  return found.length > 1 && (outputs > 1 || hasLevels(column)) ? found : null
}

const spreadRows = (rows: number, count: number) =>
  range(Math.min(rows, count)).map((place) => Math.floor((place * rows) / Math.min(rows, count)))

/** As rows of JSON. */
export function listPredictions(model: Model, values: Float64Array): (number | null)[][] {
  const width = widthOf(model)
  const places = range(width)
  const numberAt = (at: number) => (Number.isFinite(values[at]) ? values[at] : null)
  return range(values.length / width).map((row) => places.map((place) => numberAt(row * width + place)))
}

/** On the columns that the model reads and the setup's repairs change. */
function repairNotes({ inputs }: Intake, { repairs }: Setup): string[] {
  const changed = repairs.filter(({ kind }) => kind !== 'row-filter').map(({ column }) => column)
  const repaired = [...new Set(changed)].filter((name) => inputs.some(({ column }) => column === name))
  return repaired.length > 0
    ? [`The model is given ${quotedList(repaired)} as repaired, which may not be how it was trained.`]
    : []
}

function pixelNotes({ divide }: Intake, signature: Signature, { columns }: Table): string[] {
  const isBright = (column: Column) =>
    hasLevels(column) ? column.images : column.values.some((value) => value > 100)
  if (!takesImage(signature) || divide !== 1 || !columns.some(isBright)) return []
  return [
    'The pixels reach the model as they are. If it was trained on pixels from 0 to 1, divide them by 255.',
  ]
}

export interface Drafted {
  draft: Omit<ModelDraft, 'name' | 'format'>
  signature: Signature
  /** Null where the draft has an obstacle. */
  binding: Binding | null
}

/** Matches a model to the project's table, tries it and scores it. `settled` is a binding made for a like table. */
export async function draftWrapping(
  source: ModelSource,
  wrapping: Wrapping,
  settled: Binding | null,
  context: Context,
): Promise<Drafted> {
  const { project, run } = context
  const signature = await source.describe(run.signal)
  const offer = offerOf(context)
  const study = project.studyOrNull()
  const draft: Drafted['draft'] = {
    summary: signature.summary,
    inputs: [],
    classes: wrapping.classes ?? signature.classes,
    output: wrapping.output ?? signature.output,
    margins: false,
    takesImage: takesImage(signature),
    notes: [...signature.notes],
    obstacle: null,
    trial: null,
    score: null,
  }

  async function bind(): Promise<Binding> {
    const { matches, intake, notes } = await planIntake(signature, offer, wrapping)
    draft.inputs = matches
    draft.notes.push(...notes)
    if (!intake) throw badModel(describeQuestions(matches))
    const table = await modelTable(context, intake)
    const sample = modelRows(
      { inputs: intake.inputs.map(({ column }) => column) },
      table,
      spreadRows(table.rows, trialRows),
    )
    draft.notes.push(...pixelNotes(intake, signature, sample))
    const { values } = await source.run(intake, sample, run.signal)
    const width = values.length / sample.rows
    const { notes: more, ...outputs } = planOutputs(
      signature,
      wrapping,
      { values, width },
      targetClassesOf(project, width),
    )
    draft.notes.push(...more)
    return { ...intake, ...outputs, notes: [...draft.notes] }
  }

  try {
    const bound = settled ?? (await bind())
    const table = await modelTable(context, bound)
    const binding = await calibrated(source, bound, table, context)
    if (settled)
      draft.inputs = settled.inputs.map(({ input, column, indicates }) => ({
        ...answered(input, column, 'choice'),
        indicates,
      }))
    Object.assign(draft, {
      classes: binding.classes,
      output: binding.output,
      margins: givesMargins(binding),
      notes: [...binding.notes],
    })
    if (draft.margins)
      draft.notes.push(
        'The model gives margins, not probabilities: the highest is its class. With a target and enough rows, they are calibrated.',
      )
    draft.notes.push(...repairNotes(binding, project.setup))
    const model = boundModel(source, binding)
    const rows = study
      ? spreadRows(study.working.rows, shownRows).map((row) => study.working.tableRows[row])
      : spreadRows(table.rows, shownRows)
    const { values } = await model.predict(modelRows(model, table, rows), run.signal)
    const actual = rows.map((row) =>
      offer.target === null ? null : cellText(columnNamed(table, offer.target), row),
    )
    draft.trial = { rows, actual, predictions: listPredictions(model, values) }
    // A model that does not suit the target can still predict.
    const aligned = study && orRefusal(() => alignedToTarget(model, study.all.target, project.setup))
    if (aligned instanceof WinnowError) draft.notes.push(aligned.full)
    else if (study && aligned && !draft.margins)
      draft.score = await scoreModel(aligned, table, study, run.signal)
    return { draft, signature, binding }
  } catch (error) {
    if (!(error instanceof WinnowError) || error.code === 'cancelled') throw error
    return { draft: { ...draft, obstacle: error.full }, signature, binding: null }
  }
}

function describeQuestions(matches: ModelDraft['inputs']): Message {
  const open = matches.filter(({ column }) => column === null)
  const [{ input, question, suggestions }] = open
  if (input.startsWith('#') && suggestions.length === 0) return question as string
  const mapping = remedy('map-input', { column: input, value: suggestions[0] ?? 'COLUMN' })
  const others =
    open.length > 1 ? ` The same goes for ${quotedList(open.slice(1).map((match) => match.input))}.` : ''
  return message`${question as string} Choose its column[, as in ${mapping}].${others}`
}
