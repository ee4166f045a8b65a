import { isDeepStrictEqual, promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { sameColumns } from '../../../src-shared/choice.ts'
import { badRequest, WinnowError } from '../../../src-shared/errors.ts'
import { countOf, formatList } from '../../../src-shared/format.ts'
import { presentProxy } from '../../../src-shared/present/importance.ts'
import { describeWarning } from '../../../src-shared/present/selection-conclusion.ts'
import type { Warning } from '../../../src-shared/selection-facts.ts'
import { without } from '../../compute/without.ts'
import { mapRivals } from '../../evaluation/comparison.ts'
import { variablesNamed } from '../../evaluation/cross-validation.ts'
import { findProxies } from '../../importance/proxies.ts'
import { fitFinal, reviewChoice } from '../../selection/final-models.ts'
import { subgroupsOf } from '../../selection/subgroups.ts'
import { arraysIn, saveTruth } from '../../store/arrays.ts'
import { columnNamed, takeTableRows } from '../../table/columns.ts'
import { quotedList } from '../../table/wording.ts'
import { guessesFor, guessFrom } from '../../targets/kinds.ts'
import type { Context } from '../context.ts'
import { selectionProvenance } from '../dependencies.ts'
import { wrappedModel } from '../model/current-model.ts'
import { statusOf } from '../provenance.ts'
import { columnsOf, openingsDocument, timesOpened } from './record.ts'
import { problemOf, type Wizard } from './wizard.ts'

async function refitAndPredict(context: Context, columns: string[]) {
  const model = await fitFinal(problemOf(context.project), columns, context.run)
  try {
    const predictions = await model.predictDataset(context.project.study().sealed, context.run)
    const stored = model.stored && { ...model.stored, repairs: context.project.setup.repairs }
    return { predictions, packed: stored && (await promisify(gzip)(JSON.stringify(stored), { level: 1 })) }
  } finally {
    await model.close()
  }
}

/** A wrapped model that cannot run must not keep the analyst from the refits' scores. */
async function predictWrapped(context: Context, warnings: Warning[]) {
  const { table, sealed } = context.project.study()
  let wrapped: Awaited<ReturnType<typeof wrappedModel>> = null
  try {
    wrapped = await wrappedModel(context)
    if (!wrapped) return null
    const { model, name, inSample } = wrapped
    const { values } = await model.predict(takeTableRows(table, sealed.tableRows), context.run.signal)
    const unpredicted = values.filter(Number.isNaN).length / (model.classes?.length ?? 1)
    if (unpredicted > 0) warnings.push({ code: 'wrapped-incomplete', unpredicted, rows: sealed.rows })
    return { name, inSample, columns: model.inputs.length, values }
  } catch (error) {
    if (!(error instanceof WinnowError) || error.code === 'cancelled') throw error
    warnings.push({ code: 'wrapped-failed', cause: error.full })
    return null
  } finally {
    await wrapped?.model.close()
  }
}

/** Nothing that was learnt from the sealed rows is saved or shown without the log entry that says so. */
export async function finish(
  wizard: Wizard,
  columns: string[] | undefined,
  note: string | null,
): Promise<void> {
  const { context, record, branch, archive } = wizard
  wizard.requireDecision()
  const { project, run } = context
  const { store } = project
  const { problem } = wizard.search
  const { working, sealed, table, setup } = project.study()
  const all = columnsOf(record)
  const chosen = new Set(columns?.map((column) => wizard.variableNamed(column)) ?? wizard.kept)
  const kept = all.filter((name) => chosen.has(name))
  const unmet = without(wizard.pinned, kept)
  if (unmet.length > 0)
    throw badRequest(`The choice lacks the pinned ${quotedList(unmet)}. Bring it back, or unpin it.`)

  const missed = await reviewChoice(problem, archive, kept, run)
  const warnings: Warning[] = missed ? [missed] : []
  const variables = variablesNamed(working, kept)
  const proxies = await findProxies({ ...problem, kept: variables, table, protect: setup.protect }, run)

  run.progress({ stage: 'Fitting the final models', done: 0, total: 1 })
  const [full, reduced] = await Promise.all([refitAndPredict(context, all), refitAndPredict(context, kept)])
  const wrapped = await predictWrapped(context, warnings)
  const baseline = guessesFor(sealed.rows, guessFrom(working))

  store.transaction(() => {
    const arrays = arraysIn(store)
    const opened = timesOpened(store) + 1
    const first = store.get(openingsDocument)?.onlyChoice
    const choice = { provenance: selectionProvenance(project), kept, cutoff: setup.cutoff }
    const isOnlyChoice =
      opened === 1 ||
      (isDeepStrictEqual([first?.kept, first?.cutoff], [kept, setup.cutoff]) &&
        !statusOf(first?.provenance ?? null, choice.provenance).stale)
    if (!isOnlyChoice) warnings.push({ code: 'reopened', times: opened })
    const final = {
      branch: branch.id,
      strategy: branch.strategy,
      kept,
      cutoff: setup.cutoff,
      truth: saveTruth(arrays, sealed),
      predictions: mapRivals({ baseline, all: full.predictions, kept: reduced.predictions }, arrays.put),
      models: full.packed &&
        reduced.packed && { full: store.putFile(full.packed), reduced: store.putFile(reduced.packed) },
      wrapped: wrapped && { ...wrapped, predictions: arrays.put(wrapped.values) },
      subgroups: setup.protect.map((column) => {
        const { names, codes } = subgroupsOf(columnNamed(table, column), sealed.tableRows)
        return { column, names, codes: arrays.put(codes) }
      }),
      proxies: proxies.map(presentProxy),
      warnings: warnings.map((warning) => describeWarning(warning, working.target.task)),
    }
    const isSameSet = sameColumns(record.substitutes?.result.map(({ column }) => column) ?? [], kept)
    const text = `Opened the sealed test (opening ${opened}) for ${countOf(kept.length, 'column')}: ${formatList(kept)}.`
    store.put(openingsDocument, { timesOpened: opened, onlyChoice: isOnlyChoice ? choice : null })
    wizard.save({ final, substitutes: isSameSet ? record.substitutes : null }, ['sealed-test', text, note])
  })
}
