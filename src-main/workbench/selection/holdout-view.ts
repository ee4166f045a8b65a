import type { Decision, Holdout } from '../../../src-shared/api/selection.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { describeConclusion, describeWarning } from '../../../src-shared/present/selection-conclusion.ts'
import type { Archive, ArrayStore } from '../../evaluation/archive.ts'
import { mapRivals, scoreWithInterval } from '../../evaluation/comparison.ts'
import { conclude } from '../../selection/conclusion.ts'
import { loadTruth } from '../../store/arrays.ts'
import { diagnose } from '../../targets/kinds.ts'
import { columnsOf, type FinalRecord, type SelectionRecord } from './record.ts'

export function holdoutView(
  arrays: ArrayStore,
  record: SelectionRecord,
  final: FinalRecord,
  archive: Archive,
  decision: Decision,
): Holdout {
  const { kept, wrapped } = final
  const truth = loadTruth(arrays, final.truth)
  const predictions = mapRivals(final.predictions, arrays.get)
  const subgroups = final.subgroups.map((one) => ({ ...one, codes: arrays.get(one.codes) }))
  const test = { ...final, columns: columnsOf(record), truth, predictions, subgroups }
  const conclusion = conclude(test, archive, decision)
  const scoresOf = (predicted: Float64Array) =>
    conclusion.metrics.flatMap(({ metric }) => {
      const score = scoreWithInterval(metric, truth, predicted, decision)
      return score ? [{ metric, score }] : []
    })
  const refit = { name: learnerCatalog[record.learner].label, inSample: false }
  return {
    ...conclusion,
    branch: final.branch,
    classes: truth.target.classes,
    text: describeConclusion(conclusion, decision, truth.target),
    predicts: conclusion.evidence !== 'nothing',
    warnings: [
      ...final.warnings,
      ...conclusion.warnings.map((one) => describeWarning(one, truth.target.task)),
    ],
    diagnostics: {
      all: diagnose(truth, predictions.all, decision.cutoff),
      kept: diagnose(truth, predictions.kept, decision.cutoff),
    },
    proxies: final.proxies,
    models: [
      ...(wrapped
        ? [{ role: 'wrapped' as const, ...wrapped, scores: scoresOf(arrays.get(wrapped.predictions)) }]
        : []),
      { role: 'full', ...refit, columns: record.variables.length, scores: scoresOf(predictions.all) },
      { role: 'reduced', ...refit, columns: kept.length, scores: scoresOf(predictions.kept) },
    ],
    exportable: learnerCatalog[record.learner].exports,
  }
}
