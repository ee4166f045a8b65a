import type { Decision, Holdout } from '../../src-shared/api/selection.ts'
import { compareModels, mapRivals } from '../evaluation/comparison.ts'
import { diagnose } from '../targets/kinds.ts'
import { predictionsByPart } from '../targets/parts.ts'
import { compareOptions, type Trial } from './conclusion.ts'

/** Where there are several targets, each one's own metrics and charts. */
export function testEachTarget({ test, truth, predictions }: Trial, decision: Decision): Holdout['targets'] {
  const { parts } = truth.target
  if (!parts) return []
  const byPart = mapRivals(predictions, (all) => predictionsByPart(parts, all))
  return parts.map((target, part) => {
    const own = { ...truth, target }
    const rivals = mapRivals(byPart, (each) => each[part])
    return {
      name: target.name,
      task: target.task,
      classes: target.classes,
      metrics: compareModels(own, rivals, compareOptions(test, decision)),
      diagnostics: {
        all: diagnose(own, rivals.all, decision.cutoff),
        kept: diagnose(own, rivals.kept, decision.cutoff),
      },
    }
  })
}
