import type { SimplerLearner } from '../../../src-shared/api/simpler.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { activeBranch, sameColumns } from '../../../src-shared/choice.ts'
import { badRequest, WinnowError } from '../../../src-shared/errors.ts'
import { countOf, formatList } from '../../../src-shared/format.ts'
import { describeRule } from '../../../src-shared/present/final-test.ts'
import { presentProxy } from '../../../src-shared/present/protection.ts'
import { describeWarning } from '../../../src-shared/present/selection-conclusion.ts'
import type { Warning } from '../../../src-shared/selection-facts.ts'
import { without } from '../../compute/without.ts'
import { mapRivals } from '../../evaluation/comparison.ts'
import { variablesNamed } from '../../evaluation/cross-validation.ts'
import { findProxies } from '../../importance/proxies.ts'
import { departuresOf, isAutomatic } from '../../selection/departures.ts'
import { reviewChoice } from '../../selection/review.ts'
import { subgroupsOf } from '../../selection/subgroups.ts'
import { arraysIn, saveTruth } from '../../store/arrays.ts'
import { columnNamed, takeTableRows } from '../../table/columns.ts'
import type { Dataset } from '../../table/dataset.ts'
import { quotedList } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { refitOnEveryRow } from '../final-model/refit.ts'
import { finalLearner } from '../final-model/simpler.ts'
import { wrappedModel } from '../model/current-model.ts'
import { modelTable } from '../model/model-table.ts'
import { archiveOf, resamplingSettings } from './decision.ts'
import { testInFolds, testOnSealed } from './final-test.ts'
import { recordOpening } from './openings.ts'
import { columnsOf } from './record.ts'
import { recommendationOf, selectionView } from './view.ts'
import type { Wizard } from './wizard.ts'

/** A wrapped model that cannot run must not keep the analyst from the refits' scores. */
async function predictWrapped(context: Context, tested: Dataset, warnings: Warning[]) {
  const { setup } = context.project
  let wrapped: Awaited<ReturnType<typeof wrappedModel>> = null
  try {
    wrapped = await wrappedModel(context)
    if (!wrapped) return null
    const { model, name, inSample } = wrapped
    const { values } = await model.predict(
      takeTableRows(await modelTable(context), tested.tableRows),
      context.run.signal,
    )
    const unpredicted = values.filter(Number.isNaN).length / (model.classes?.length ?? 1)
    if (unpredicted > 0) warnings.push({ code: 'wrapped-incomplete', unpredicted, rows: tested.rows })
    const protectedInputs = setup.protect.filter((column) => model.inputs.includes(column))
    return { name, inSample, columns: model.inputs.length, protectedInputs, values }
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
  request: { columns?: string[]; learner: SimplerLearner | null; folds: number; note: string | null },
): Promise<void> {
  const { columns, folds, note } = request
  const { context, record, branch, archive } = wizard
  const decision = wizard.requireDecision()
  const { project, run } = context
  const { store } = project
  const { search } = wizard
  const { problem } = search
  const { working, sealed, table, setup, doubts } = project.study()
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

  const departures = departuresOf(kept, activeBranch(selectionView(project, record)), all)
  const simpler = request.learner === setup.learner ? null : request.learner
  const learner = finalLearner(project, simpler)
  const test = await (sealed.rows > 0
    ? testOnSealed(wizard, learner, kept)
    : testInFolds(wizard, learner, departures, folds))
  const storeModel = await refitOnEveryRow(wizard, learner, kept, test.parameters)
  const kind = test.folds ? 'nested' : 'sealed'
  warnings.unshift(...test.warnings)
  const wrapped = await predictWrapped(context, test.tested, warnings)

  store.transaction(() => {
    const arrays = arraysIn(store)
    const { opened, isOnlyChoice, rule } = recordOpening(project, kept, simpler, decision)
    if (!isOnlyChoice) warnings.push({ code: 'reopened', times: opened })
    const final = {
      branch: branch.id,
      strategy: branch.strategy,
      kept,
      simpler,
      automatic:
        isAutomatic(departures) && !simpler
          ? { settings: resamplingSettings(setup, search), level: setup.level }
          : null,
      folds: test.folds,
      cutoff: rule.cutoff,
      rule,
      recommendation: recommendationOf(
        { archive: archiveOf(store, record, rule.cutoff), decision: rule },
        record,
        branch,
        search,
      ),
      truth: saveTruth(arrays, test.tested),
      predictions: mapRivals(test.predictions, arrays.put),
      tableRows: arrays.put(Float64Array.from(test.tested.tableRows)),
      ...storeModel(),
      wrapped: wrapped && { ...wrapped, predictions: arrays.put(wrapped.values) },
      subgroups: setup.protect.map((column) => {
        const { names, codes } = subgroupsOf(columnNamed(table, column), test.tested.tableRows)
        return { column, names, codes: arrays.put(codes) }
      }),
      proxies: proxies.map(presentProxy),
      doubts,
      warnings: warnings.map((warning) => describeWarning(warning, working.target.task, kind)),
    }
    const isSameSet = sameColumns(record.substitutes?.result.map(({ column }) => column) ?? [], kept)
    const taken = simpler ? ` Took the ${learnerCatalog[simpler].label.toLowerCase()} for them.` : ''
    const text = `${test.folds ? 'Ran nested validation as the test' : 'Opened the sealed test'} (opening ${opened}) for ${countOf(kept.length, 'column')}: ${formatList(kept)}.${taken} ${describeRule(rule, working.target.task)}`
    wizard.save({ final, substitutes: isSameSet ? record.substitutes : null }, [`${kind}-test`, text, note])
  })
}
