import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { WinnowError } from '../../../src-shared/errors.ts'
import { countOf, formatCount, formatList } from '../../../src-shared/format.ts'
import { presentProxy } from '../../../src-shared/present/importance.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { deriveSeed } from '../../compute/random.ts'
import { without } from '../../compute/without.ts'
import { findProxies } from '../../importance/proxies.ts'
import { meanOfTarget } from '../../learners/target-mean.ts'
import type { FittedModel } from '../../learners/learner.ts'
import { findMissed } from '../../selection/missed.ts'
import { measureSets, variablesNamed } from '../../selection/selector.ts'
import { columnNamed, everyRow, takeTableRows } from '../../table/columns.ts'
import { quotedList } from '../../table/wording.ts'
import type { Context } from '../context.ts'
import { wrappedModel } from '../model/current-model.ts'
import { columnsOf, mapPredictions, openingsDocument, shelveTruth, timesOpened } from './record.ts'
import { subgroupsOf } from './subgroups.ts'
import { refuse, type Wizard } from './wizard.ts'

/** The learner on all the working rows. The caller closes it. */
export function fitFinal({ project, run }: Context, columns: string[]): Promise<FittedModel> {
  const { working, setup } = project.study()
  return project
    .learner()
    .fit(working, variablesNamed(working, columns), deriveSeed(setup.seed, 'final model'), run)
}

async function refitAndPredict(context: Context, columns: string[]) {
  const model = await fitFinal(context, columns)
  try {
    const predictions = await model.predictDataset(context.project.study().sealed, context.run)
    const stored = model.stored && { ...model.stored, repairs: context.project.setup.repairs }
    return { predictions, packed: stored && (await promisify(gzip)(JSON.stringify(stored), { level: 1 })) }
  } finally {
    await model.close()
  }
}

/** A wrapped model that cannot run must not keep the analyst from the refits' scores. */
async function predictWrapped(context: Context, warnings: string[]) {
  const { table, sealed } = context.project.study()
  let wrapped: Awaited<ReturnType<typeof wrappedModel>> = null
  try {
    wrapped = await wrappedModel(context)
    if (!wrapped) return null
    const { model, name, inSample } = wrapped
    const { values } = await model.predict(takeTableRows(table, sealed.tableRows), context.run.signal)
    const unpredicted = values.filter(Number.isNaN).length / (model.classes?.length ?? 1)
    if (unpredicted > 0)
      warnings.push(
        `The wrapped model gives no prediction for ${formatCount(unpredicted)} of the ${countOf(sealed.rows, 'sealed row')}. Its scores leave them out, so they do not compare with the refits'.`,
      )
    return { name, inSample, columns: model.inputs.length, values }
  } catch (error) {
    if (!(error instanceof WinnowError) || error.code === 'cancelled') throw error
    warnings.push(`The wrapped model was not scored. ${error.message}`)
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
  const { context, record, branch, judge } = wizard
  const { project, run } = context
  const { store } = project
  const { selector } = wizard.guide
  const { working, sealed, table, setup } = project.study()
  const all = columnsOf(record)
  const chosen = new Set(columns?.map((column) => wizard.variableNamed(column)) ?? wizard.kept)
  const kept = all.filter((name) => chosen.has(name))
  const unmet = without(wizard.pinned, kept)
  if (unmet.length > 0)
    throw refuse(`The choice lacks the pinned ${quotedList(unmet)}. Bring it back, or unpin it.`)

  const variables = variablesNamed(working, kept)
  const [measured] = await measureSets(selector, [variables], run, 'Scoring the kept columns')
  const set = { kept, measurement: judge.shelf.put(measured) }
  const best = [set, { kept: all, measurement: record.start }].reduce((a, b) =>
    judge.score('r2', b.measurement) > judge.score('r2', a.measurement) ? b : a,
  )
  const missed = await findMissed(selector, judge, { set, best, barred: [] }, run)
  const warnings = missed ? [`Consider bringing back ${formatList(missed.returned)}. ${missed.why}`] : []
  const proxies = (
    await findProxies({ ...selector, kept: variables, table, protect: setup.protect }, run)
  ).map(presentProxy)

  run.progress({ stage: 'Fitting the final models', done: 0, total: 1 })
  const [full, reduced] = await Promise.all([refitAndPredict(context, all), refitAndPredict(context, kept)])
  const wrapped = await predictWrapped(context, warnings)
  const means = meanOfTarget(working, everyRow(working.rows))
  const baseline = full.predictions.map((_, place) => means[place % means.length])

  store.transaction(() => {
    const { shelf } = judge
    const opened = timesOpened(store) + 1
    const choice = fingerprint(record.basis, kept, setup.cutoff)
    const isOnlyChoice = opened === 1 || store.get(openingsDocument)?.onlyChoice === choice
    if (!isOnlyChoice) {
      warnings.push(
        `The sealed test has been opened ${opened} times. A choice made after seeing it makes its score optimistic.`,
      )
    }
    const final = {
      branch: branch.id,
      strategy: branch.strategy,
      ...set,
      cutoff: setup.cutoff,
      truth: shelveTruth(shelf, sealed),
      predictions: mapPredictions({ baseline, all: full.predictions, kept: reduced.predictions }, shelf.put),
      models: full.packed &&
        reduced.packed && { full: store.putFile(full.packed), reduced: store.putFile(reduced.packed) },
      wrapped: wrapped && { ...wrapped, predictions: shelf.put(wrapped.values) },
      subgroups: setup.protect.map((column) => {
        const { names, codes } = subgroupsOf(columnNamed(table, column), sealed.tableRows)
        return { column, names, codes: shelf.put(codes) }
      }),
      proxies,
      warnings,
    }
    const isSameSet = record.substitutes?.map(({ column }) => column).join('\n') === kept.join('\n')
    const text = `Opened the sealed test (opening ${opened}) for ${countOf(kept.length, 'column')}: ${formatList(kept)}.`
    store.put(openingsDocument, { timesOpened: opened, onlyChoice: isOnlyChoice ? choice : null })
    wizard.save({ final, substitutes: isSameSet ? record.substitutes : null }, ['sealed-test', text, note])
  })
}
