import { z } from 'zod'
import { recheckSchema } from '../../../src-shared/api/recheck.ts'
import type { Drift, Recheck, recheckRoutes } from '../../../src-shared/api/recheck.ts'
import { WinnowError } from '../../../src-shared/errors.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, type Message } from '../../../src-shared/message.ts'
import { summariseRecheck } from '../../../src-shared/present/recheck-summary.ts'
import { describeStop } from '../../../src-shared/present/selection-stop.ts'
import { targetsOf } from '../../../src-shared/setup.ts'
import { createPause } from '../../compute/pause.ts'
import { without } from '../../compute/without.ts'
import { defineDocument } from '../../store/document.ts'
import { buildDataset } from '../../table/build-dataset.ts'
import { cellValue, columnNamed } from '../../table/columns.ts'
import { driftOf } from '../../table/drift.ts'
import { featureSpecsOf } from '../../table/features.ts'
import { readLaterTable, readSourceFile } from '../../table/read/index.ts'
import type { Table } from '../../table/table.ts'
import { quotedList } from '../../table/wording.ts'
import type { Context, Handlers, OpenProject } from '../context.ts'
import { recheckProvenance } from '../dependencies.ts'
import { withFinalModel } from '../final-model/open.ts'
import { rememberInput } from '../output.ts'
import { provenanceSchema, statusOf } from '../provenance.ts'
import { requireDecision } from '../selection/decision.ts'
import { selectionDocument } from '../selection/record.ts'
import { laterRows, type LaterRows } from './later-rows.ts'
import { scoreLater } from './scores.ts'
import { selectAgain } from './select-again.ts'

const recheckDocument = defineDocument(
  'recheck',
  z.object({ provenance: provenanceSchema, result: recheckSchema }),
)

function provenanceNow(project: OpenProject) {
  const final = project.store.get(selectionDocument)?.final
  // One setting, since a check of format 1 names only the columns.
  return recheckProvenance(
    project,
    final?.simpler ? { columns: final.kept, learner: final.simpler } : (final?.kept ?? null),
  )
}

async function driftByColumn({ project, run }: Context, later: LaterRows, kept: string[]): Promise<Drift[]> {
  const { table, all, setup } = project.study()
  const pause = createPause(run.signal)
  const targets = new Map((all.target.parts ?? [all.target]).map(({ name, classes }) => [name, classes]))
  const levelsOf = new Map([
    ...targets,
    ...all.features.map(({ column, levels }) => [column, levels] as const),
    ...setup.protect.map(
      (name) => [name, featureSpecsOf(columnNamed(table, name), all.tableRows)[0].levels] as const,
    ),
  ])
  const drift: Drift[] = []
  for (const [name, levels] of levelsOf) {
    // Later rows are later, which is no drift.
    if (!later.has(name) || name === setup.time) continue
    const role = targets.has(name)
      ? 'target'
      : kept.includes(name)
        ? 'kept'
        : setup.protect.includes(name)
          ? 'protected'
          : 'removed'
    const column = columnNamed(later.table, name)
    // The first file's rows without a target were left out, so gaps there are no drift.
    const rows =
      role === 'target' ? later.rows.filter((row) => !Number.isNaN(cellValue(column, row))) : later.rows
    if (rows.length > 0)
      drift.push({
        column: name,
        role,
        ...driftOf({ column: columnNamed(table, name), rows: all.tableRows }, { column, rows }, levels),
      })
    await pause()
  }
  return drift
}

/** Chooses among the same columns as before, so that the two choices can be compared. */
async function selectOn(
  context: Context,
  imported: Table,
  { setup }: LaterRows,
  frozen: string[],
  notes: Message[],
) {
  const others = imported.columns
    .map(({ name }) => name)
    .filter((name) => !targetsOf(setup).includes(name) && !setup.include.includes(name))
  try {
    const { dataset } = buildDataset(imported, { ...setup, ignore: others }, { lenient: true })
    const stop = await selectAgain(context, dataset)
    if (stop.verdict !== 'clear')
      notes.push(`The choice on the new file: ${describeStop(stop, setup, dataset.target.task)}`)
    return { kept: stop.kept, added: without(stop.kept, frozen), dropped: without(frozen, stop.kept) }
  } catch (error) {
    if (!(error instanceof WinnowError && error.code === 'bad-setup')) throw error
    notes.push(message`No choice could be made on the new file. ${error.full}`)
    return null
  }
}

export const recheckHandlers: Handlers<typeof recheckRoutes> = {
  async 'recheck.compute'({ path, reading, select }, context) {
    const { project, run } = context
    return withFinalModel(context, async (choice) => {
      const study = project.study()
      const { target } = study.all
      requireDecision(project.setup, target)
      const file = await readSourceFile(path)
      const { table, notes } = await readLaterTable(file, reading, project, run.signal)
      const later = laterRows(study, file.name, table, choice.fit.inputs, notes)
      const unknown = table.columns
        .map(({ name }) => name)
        .filter((name) => !project.source.columns.includes(name))
      if (unknown.length > 0)
        notes.push(`Not used, since the first file has no such column: ${quotedList(unknown)}.`)

      const unchecked = project.setup.protect.filter((name) => !later.has(name))
      if (unchecked.length > 0)
        notes.push(`The file lacks the protected ${quotedList(unchecked)}, so drift there is not checked.`)

      const drift = await driftByColumn(context, later, choice.fit.inputs)
      const { losses, labelledRows, ...scored } = await scoreLater(context, choice, later, notes)
      const selection =
        select && scored.scoredRows > 0 ? await selectOn(context, table, later, choice.kept, notes) : null
      const figures = { ...scored, test: choice.tested.test, drift, selection }
      const findings = summariseRecheck({
        ...figures,
        target,
        losses,
        labelledRows,
        knownRows: later.knownRows,
      })
      return project.store.transaction((): Recheck => {
        const sha256 = project.store.putFile(file.bytes)
        rememberInput(project.store, path)
        const about = { file: { name: file.name, sha256, rows: table.rows }, at: new Date().toISOString() }
        const result = { ...about, task: target.task, kept: choice.kept, ...findings, notes, ...figures }
        project.store.put(recheckDocument, { provenance: provenanceNow(project), result }, sha256)
        project.store.log(
          'recheck',
          `Checked the final choice on ${file.name}, ${countOf(table.rows, 'row')}. ${findings.summary[0]}`,
        )
        return result
      })
    })
  },

  'recheck.get'(_, { project }) {
    const saved = project.store.list(recheckDocument)
    if (saved.length === 0) return []
    const now = provenanceNow(project)
    return saved.map(({ provenance, result }) => ({ ...result, ...statusOf(provenance, now) }))
  },
}
