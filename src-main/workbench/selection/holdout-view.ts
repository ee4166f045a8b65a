import type { Decision, Holdout } from '../../../src-shared/api/selection.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { describeStretches, nameDoubts, warnOfStretches } from '../../../src-shared/present/doubts.ts'
import { describeRevision, describeRuleChanges } from '../../../src-shared/present/final-test.ts'
import { describeConclusion, describeWarning } from '../../../src-shared/present/selection-conclusion.ts'
import { describeTakenLearner } from '../../../src-shared/present/simpler.ts'
import type { LearnerName } from '../../../src-shared/setup.ts'
import { sum } from '../../compute/statistics.ts'
import { Archive, type ArrayStore } from '../../evaluation/archive.ts'
import { mapRivals, scoreWithInterval } from '../../evaluation/comparison.ts'
import { compareOptions, conclude, type Trial } from '../../selection/conclusion.ts'
import { testEachTarget } from '../../selection/each-target.ts'
import { nestedPredictions } from '../../selection/nested.ts'
import { warnOfCutoff } from '../../selection/warnings.ts'
import { loadTruth } from '../../store/arrays.ts'
import { diagnose } from '../../targets/kinds.ts'
import { columnsOf, testOfFinal, type FinalRecord, type SelectionRecord } from './record.ts'

/** Nested validation speaks for a sealed choice only if it repeated what made that choice. */
function nestedTrial(arrays: ArrayStore, record: SelectionRecord, { truth }: Archive): Trial | null {
  const { nested, final } = record
  if (!nested || !final || final.folds) return null
  if (nested.settings !== final.automatic?.settings || nested.level !== final.automatic.level) return null
  const outer = new Archive(truth, final.cutoff, arrays).include(nested.archive)
  const predictions = nestedPredictions(outer, columnsOf(record), nested.folds)
  return { test: 'nested', truth, predictions, rows: sum(nested.folds.map(({ rows }) => rows)) }
}

export function holdoutView(
  arrays: ArrayStore,
  record: SelectionRecord,
  final: FinalRecord,
  archive: Archive,
  decision: Decision,
): Holdout {
  const { kept, simpler, wrapped } = final
  const truth = loadTruth(arrays, final.truth)
  const predictions = mapRivals(final.predictions, arrays.get)
  const subgroups = final.subgroups.map((one) => ({ ...one, codes: arrays.get(one.codes) }))
  const trial = { test: testOfFinal(final), truth, predictions, rows: truth.rows }
  const nested = nestedTrial(arrays, record, archive)
  const choice = { ...final, ...trial, columns: columnsOf(record), subgroups, nested }
  // The verdict is that of the rule at the opening. The tables follow the present one.
  const rule = final.rule ?? record.decision
  const verdict = conclude(choice, archive, rule)
  const changes = describeRuleChanges(rule, decision, truth.target.task)
  const conclusion = changes.length > 0 ? conclude(choice, archive, decision) : verdict
  const warnings = [...verdict.warnings, ...warnOfCutoff(truth, final.cutoff, decision.cutoff)]
  const scoresOf = (predicted: Float64Array, options: Decision = compareOptions(trial.test, decision)) =>
    conclusion.metrics.flatMap(({ metric }) => {
      const score = scoreWithInterval(metric, truth, predicted, options)
      return score ? [{ metric, score }] : []
    })
  const refit = (by: LearnerName) => ({
    name: learnerCatalog[by].label,
    inSample: false,
    protectedInputs: [],
  })
  const learner = simpler ?? record.learner
  const { task } = truth.target
  const stretches = record.stretches ? [record.stretches] : []
  const sentences = [
    ...stretches.map(
      (found) =>
        `${describeStretches(found, task)} The scores that follow may come from that likeness alone.`,
    ),
    describeConclusion(verdict, rule, truth.target),
    ...(simpler ? [describeTakenLearner(simpler, record.learner)] : []),
    ...nameDoubts(final.doubts),
  ]
  return {
    ...conclusion,
    branch: final.branch,
    folds: final.folds,
    headline: verdict.headline ?? null,
    margin: verdict.headline?.judged.margin ?? null,
    pooled: verdict.pooled,
    rule,
    recommendation: final.recommendation,
    classes: truth.target.classes,
    text: sentences.join(' '),
    revised: describeRevision(changes, describeConclusion(conclusion, decision, truth.target)),
    predicts: verdict.evidence !== 'nothing',
    warnings: [
      ...stretches.map((found) => warnOfStretches(found, task)),
      ...final.doubts.map(({ text }) => text),
      ...final.warnings,
      ...warnings.map((one) => describeWarning(one, task, trial.test)),
    ],
    diagnostics: {
      all: diagnose(truth, predictions.all, decision.cutoff),
      kept: diagnose(truth, predictions.kept, decision.cutoff),
    },
    targets: testEachTarget(trial, decision),
    proxies: final.proxies,
    learner,
    blend: final.blend,
    models: [
      ...(wrapped
        ? [
            {
              role: 'wrapped' as const,
              ...wrapped,
              scores: scoresOf(arrays.get(wrapped.predictions), decision),
            },
          ]
        : []),
      {
        role: 'full',
        ...refit(record.learner),
        columns: record.variables.length,
        scores: scoresOf(predictions.all),
      },
      { role: 'reduced', ...refit(learner), columns: kept.length, scores: scoresOf(predictions.kept) },
    ],
  }
}
