// What a selection finds, before it is put into words.
import type { Comparison, Holdout, OwnChoices, Recommendation, Slice } from './api/selection.ts'
import type { Estimate } from './estimate.ts'
import type { Message } from './message.ts'
import type { Direction, MetricName } from './setup.ts'

/** How one model stands against another, by the interval of its loss. */
export type Standing =
  'better' | 'within-noise' | 'worse' | 'within-tolerance' | 'maybe-over-tolerance' | 'over-tolerance'

export type Doubt =
  | 'no-signal'
  | 'heavy-rows'
  | 'alike-neighbours'
  | 'lucky-choice'
  | 'blind-metric'
  | 'wide-bound'
  | 'tolerance-unproven'

export interface Stop extends Omit<Recommendation, 'text'> {
  doubt: Doubt | null
  /** How many columns there are, and how many the best set has if that is another. */
  all: number
  best: number | null
  /** Against the best set. */
  loss: Estimate
  lossLevel: number
  hasSmaller: boolean
  /** What the best set gains over guessing, in the metric that ranks the sets. */
  gain: number
  /** The largest loss that the rows cannot rule out. */
  bound: number
  /** How many rows of equal weight the working rows are worth. */
  effectiveRows: number
  /** Steps that were chosen by hand limit the choice. */
  isConstrained: boolean
  /** The best set on the curve, where pins or steps by hand rule it out, and how much better it scores. */
  ruledOut: { columns: number; gain: number } | null
  /** Some suggestions were made under other pins, costs or steps by hand. */
  isOutdated: boolean
}

/** `unconfirmed`: the working rows show a signal, and the tested ones are too few to tell. */
export type Evidence = 'predicts' | 'unconfirmed' | 'nothing'

/** How a final choice differs from the one that Winnow makes by itself. */
export interface Departures extends OwnChoices {
  /** How many columns are kept, unless that is the recommended stop. */
  size: number | null
}

/** A loss beside the largest that would not matter: the tolerance, or else a share of the gain over guessing. */
export interface JudgedLoss {
  loss: Estimate
  margin: number
  isTolerance: boolean
}

export type Warning =
  | ({ code: 'not-automatic' } & Departures)
  | { code: 'missed'; columns: string[]; gain: number }
  | { code: 'reopened'; times: number }
  | { code: 'wrapped-failed'; cause: Message }
  | { code: 'wrapped-incomplete'; unpredicted: number; rows: number }
  | { code: 'other-metric'; wanted: MetricName; given: MetricName }
  | { code: 'cutoff-moved'; atOpening: number; now: number }
  | { code: 'collapse'; metric: MetricName; tested: Estimate; working: number }
  | { code: 'class-missed'; where: 'sealed' | 'working'; slice: Slice }
  | { code: 'subgroup-loses'; column: string; metric: MetricName; slice: Slice }
  | { code: 'subgroup-unscored'; column: string; name: string }

export interface Conclusion extends Pick<
  Holdout,
  'test' | 'kept' | 'dropped' | 'rows' | 'pooled' | 'metrics' | 'perClass' | 'perClassWorking' | 'subgroups'
> {
  evidence: Evidence
  /** How many rows of equal weight the tested ones are worth, where the weights are uneven. */
  effectiveRows: number | null
  /** Undefined where the tested rows can give no metric. */
  headline?: Comparison & { judged: JudgedLoss }
  warnings: Warning[]
}

/** What a dropped column tells, and which kept ones tell it too. */
export interface Overlap {
  /** The share of the target's variance that it explains. */
  alone: number
  /** `by` explain `share` of its own values, or of what it explains alone. */
  repeated: { of: 'values' | 'signal'; by: string[]; share: number } | null
}

export interface Removal extends Overlap {
  column: string
  /** Of its monotone constraint. */
  direction?: Direction
  isByHand: boolean
  note: string | null
  /** The loss is that of the column and the `others` that went with it. Null if no step removed it. */
  step: { loss: Estimate; others: number } | null
}
/** The kept columns on later rows: against their own first test, and against all columns. */
export type LaterLosses = Record<'againstFirst' | 'againstAll', JudgedLoss | null>
