import type { Holdout } from '../../../src-shared/api/selection.ts'
import { learnerLabels } from '../../../src-shared/catalog/learners.ts'
import { without } from '../../compute/without.ts'
import { diagnose } from '../../evaluation/metrics/diagnostics.ts'
import {
  compareByClass,
  compareSubgroups,
  compareModels,
  scoreWithInterval,
} from '../../selection/compare.ts'
import { concludeHoldout, weighEvidence } from '../../selection/conclusion.ts'
import type { Judge } from '../../selection/judge.ts'
import type { Decision } from '../../selection/stop.ts'
import { warnOfClasses, warnOfCollapse, warnOfCutoff, warnOfSubgroups } from '../../selection/warnings.ts'
import type { ProjectStore } from '../../store/project-store.ts'
import { lastForProject } from './judging.ts'
import { columnsOf, mapPredictions, truthOn, type FinalRecord, type SelectionRecord } from './record.ts'

export const isExportable = ({ learner }: SelectionRecord): boolean =>
  learner !== 'mlp' && learner !== 'wrapped'

function describeHoldout(
  record: SelectionRecord,
  final: FinalRecord,
  judge: Judge,
  decision: Decision,
): Holdout {
  const { shelf } = judge
  const { kept, wrapped } = final
  const truth = truthOn(shelf, final.truth)
  const predictions = mapPredictions(final.predictions, shelf.get)
  const metrics = compareModels(truth, predictions, decision)
  const headline = metrics.find(({ metric }) => metric === decision.metric) ?? metrics.at(0)
  const evidence = weighEvidence(truth, predictions, { judge, start: record.start }, decision.level)
  const about = { kept, dropped: without(columnsOf(record), kept), rows: truth.rows }

  const perClass = compareByClass(truth, predictions, decision)
  const outOfFold = { all: judge.predictions(record.start)[0], kept: judge.predictions(final.measurement)[0] }
  const perClassWorking = compareByClass(judge.truth, outOfFold, { ...decision, refitted: true })
  const subgroups = final.subgroups.map(({ column, names, codes }) => ({
    column,
    ...compareSubgroups(decision.metric, truth, predictions, { names, codes: shelf.get(codes) }, decision),
  }))

  const scoresOf = (predicted: Float64Array) =>
    metrics.flatMap(({ metric }) => {
      const score = scoreWithInterval(metric, truth, predicted, decision)
      return score ? [{ metric, score }] : []
    })
  const refit = { name: learnerLabels[record.learner], inSample: false }
  return {
    ...about,
    branch: final.branch,
    classes: truth.target.classes,
    text: concludeHoldout({ ...about, perClass, target: truth.target, evidence, headline }, decision),
    predicts: evidence !== 'nothing',
    warnings: [
      ...final.warnings,
      ...warnOfCutoff(truth, final.cutoff, decision.cutoff),
      ...warnOfCollapse(metrics, judge.score('r2', final.measurement), truth.target.task),
      ...warnOfClasses(perClass, perClassWorking),
      ...warnOfSubgroups(subgroups, truth.target.task, decision),
    ],
    metrics,
    diagnostics: {
      all: diagnose(truth, predictions.all, decision.cutoff),
      kept: diagnose(truth, predictions.kept, decision.cutoff),
    },
    perClass,
    perClassWorking,
    subgroups,
    proxies: final.proxies,
    models: [
      ...(wrapped
        ? [{ role: 'wrapped' as const, ...wrapped, scores: scoresOf(shelf.get(wrapped.predictions)) }]
        : []),
      { role: 'full', ...refit, columns: record.variables.length, scores: scoresOf(predictions.all) },
      { role: 'reduced', ...refit, columns: kept.length, scores: scoresOf(predictions.kept) },
    ],
    exportable: isExportable(record),
  }
}

const lastHoldout = lastForProject<Holdout>()

export const holdoutView = (
  store: ProjectStore,
  record: SelectionRecord,
  final: FinalRecord,
  judge: Judge,
  decision: Decision,
): Holdout =>
  lastHoldout(store, [record.basis, final, decision], () => describeHoldout(record, final, judge, decision))
