import { formatNumber } from '../format.ts'
import { horizonOf } from '../scoring/follow-up.ts'
import type { Outcomes } from '../scoring/row-scores.ts'

/** What a survival model's prediction is. Undefined for any other target. */
export const describeHazard = (target: Outcomes['target'] & { name: string }): string | undefined =>
  horizonOf(target) ? `cumulative hazard by ${target.name} ${formatNumber(horizonOf(target))}` : undefined

export const kaplanMeierHint =
  'The rows are grouped by predicted risk. Solid lines are from the kept columns, and dotted ones from all.'

export const describeCalibrationAt = (horizon: number): string =>
  `The predicted chance of the event by time ${formatNumber(horizon)}, against the Kaplan–Meier estimate, for groups of like risk.`
