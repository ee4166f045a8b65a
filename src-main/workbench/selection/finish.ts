import { isDeepStrictEqual, promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { activeBranch, sameColumns } from '../../../src-shared/choice.ts'
import { badRequest, WinnowError } from '../../../src-shared/errors.ts'
import { countOf, formatList } from '../../../src-shared/format.ts'
import { presentProxy } from '../../../src-shared/present/importance.ts'
import { describeWarning } from '../../../src-shared/present/selection-conclusion.ts'
import type { Warning } from '../../../src-shared/selection-facts.ts'
import { without } from '../../compute/without.ts'
import { mapRivals } from '../../evaluation/comparison.ts'
import { variablesNamed } from '../../evaluation/cross-validation.ts'
import { findProxies } from '../../importance/proxies.ts'
import type { FittedModel } from '../../learners/learner.ts'
import { blendOf } from '../../learners/stored-model.ts'
import { departuresOf, isAutomatic } from '../../selection/departures.ts'
import { fitFinal, reviewChoice } from '../../selection/final-models.ts'
import { subgroupsOf } from '../../selection/subgroups.ts'
import { arraysIn, saveTruth } from '../../store/arrays.ts'
import { columnNamed, takeTableRows } from '../../table/columns.ts'
import type { Dataset } from '../../table/dataset.ts'
import { quotedList } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { selectionProvenance } from '../dependencies.ts'
import { wrappedModel } from '../model/current-model.ts'
import { statusOf } from '../provenance.ts'
import { resamplingSettings } from './decision.ts'
import { testInFolds, testOnSealed } from './final-test.ts'
import { columnsOf, openingsDocument, timesOpened } from './record.ts'
import { selectionView } from './view.ts'
import type { Wizard } from './wizard.ts'

const pack = async ({ stored }: FittedModel, { project }: Context) =>
  stored && promisify(gzip)(JSON.stringify({ ...stored, repairs: project.setup.repairs }), { level: 1 })

/** Fits the models with all columns and with the kept ones on every working row, and closes them after `use`. */
async function withFinalModels<Result>(
  { search, record, context: { run } }: Wizard,
  kept: string[],
  use: (full: FittedModel, reduced: FittedModel) => Promise<Result>,
): Promise<Result> {
  run.progress({ stage: 'Fitting the final models', done: 0, total: 1 })
  const fits = [columnsOf(record), kept].map((columns) => fitFinal(search.problem, columns, run))
  try {
    const [full, reduced] = await Promise.all(fits)
    return await use(full, reduced)
  } finally {
    await Promise.allSettled(fits.map(async (fit) => (await fit).close()))
  }
}

/** A wrapped model that cannot run must not keep the analyst from the refits' scores. */
async function predictWrapped(context: Context, tested: Dataset, warnings: Warning[]) {
  const { table } = context.project.study()
  let wrapped: Awaited<ReturnType<typeof wrappedModel>> = null
  try {
    wrapped = await wrappedModel(context)
    if (!wrapped) return null
    const { model, name, inSample } = wrapped
    const { values } = await model.predict(takeTableRows(table, tested.tableRows), context.run.signal)
    const unpredicted = values.filter(Number.isNaN).length / (model.classes?.length ?? 1)
    if (unpredicted > 0) warnings.push({ code: 'wrapped-incomplete', unpredicted, rows: tested.rows })
    return { name, inSample, columns: model.inputs.length, values }
  } catch (error) {
    if (!(error instanceof WinnowError) || error.code === 'cancelled') throw error
    warnings.push({ code: 'wrapped-failed', cause: error.full })
    return null
  } finally {
    await wrapped?.model.close()
  }
}

/** Nothing that was learnt from the test is saved or shown without the log entry that says so. */
export async function finish(
  wizard: Wizard,
  { columns, folds, note }: { columns?: string[]; folds: number; note: string | null },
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

  const departures = departuresOf(kept, activeBranch(selectionView(project, record)), all, wizard.pinned)
  const { full, reduced, blend, ...test } = await withFinalModels(wizard, kept, async (full, reduced) => ({
    ...(await (sealed.rows > 0
      ? testOnSealed(wizard, full, reduced)
      : testInFolds(wizard, departures, folds))),
    full: await pack(full, context),
    reduced: await pack(reduced, context),
    blend: blendOf(reduced.stored),
  }))
  const kind = test.folds ? 'nested' : 'sealed'
  warnings.unshift(...test.warnings)
  const wrapped = await predictWrapped(context, test.tested, warnings)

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
      automatic: isAutomatic(departures)
        ? { settings: resamplingSettings(setup, branch.strategy), level: setup.level }
        : null,
      folds: test.folds,
      cutoff: setup.cutoff,
      truth: saveTruth(arrays, test.tested),
      predictions: mapRivals(test.predictions, arrays.put),
      models: full && reduced && { full: store.putFile(full), reduced: store.putFile(reduced) },
      blend,
      wrapped: wrapped && { ...wrapped, predictions: arrays.put(wrapped.values) },
      subgroups: setup.protect.map((column) => {
        const { names, codes } = subgroupsOf(columnNamed(table, column), test.tested.tableRows)
        return { column, names, codes: arrays.put(codes) }
      }),
      proxies: proxies.map(presentProxy),
      warnings: warnings.map((warning) => describeWarning(warning, working.target.task, kind)),
    }
    const isSameSet = sameColumns(record.substitutes?.result.map(({ column }) => column) ?? [], kept)
    const text = `${test.folds ? 'Ran nested validation as the test' : 'Opened the sealed test'} (opening ${opened}) for ${countOf(kept.length, 'column')}: ${formatList(kept)}.`
    store.put(openingsDocument, { timesOpened: opened, onlyChoice: isOnlyChoice ? choice : null })
    wizard.save({ final, substitutes: isSameSet ? record.substitutes : null }, [`${kind}-test`, text, note])
  })
}
