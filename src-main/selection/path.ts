import { z } from 'zod'
import { orderingSchema, stepSchema } from '../../src-shared/api/selection.ts'
import { fingerprint } from '../compute/fingerprint.ts'
import { without } from '../compute/without.ts'
import { type Measurement } from './selector.ts'

/** Holds measurements by name, so that a path is plain JSON. */
export interface Shelf {
  put(measurement: Measurement): string
  get(name: string): Measurement
}

export function shelfInMemory(): Shelf {
  const held = new Map<string, Measurement>()
  return {
    put(measurement) {
      const name = fingerprint(measurement)
      held.set(name, measurement)
      return name
    },
    get: (name) => held.get(name) as Measurement,
  }
}

/** How the next step is chosen. */
export const strategySchema = z.object({ ordering: orderingSchema, screen: z.boolean(), race: z.boolean() })
export type Strategy = z.infer<typeof strategySchema>

export const pathStepSchema = stepSchema.omit({ measured: true, after: true }).extend({
  /** Of the columns that are left after the step. */
  measurement: z.string(),
  /** The pins under which it was taken. */
  pinned: z.array(z.string()),
})
export type PathStep = z.infer<typeof pathStepSchema>

/** A step before its loss has been measured. */
export type Move = Omit<PathStep, 'measurement' | 'pinned'>

export interface Path {
  columns: string[]
  /** The measurement of all the columns. */
  start: string
  steps: PathStep[]
}

export const keptAfter = (columns: string[], kept: string[], move: Move): string[] =>
  without(columns, [...without(without(columns, kept), move.returned), ...move.removed])

export interface PathSet {
  kept: string[]
  measurement: string
}

/** The set before the first step, and after each. */
export function setsAlong({ columns, start, steps }: Path): PathSet[] {
  const sets = [{ kept: columns, measurement: start }]
  for (const step of steps)
    sets.push({ kept: keptAfter(columns, sets[sets.length - 1].kept, step), measurement: step.measurement })
  return sets
}

export const lastSet = (path: Path): PathSet => setsAlong(path)[path.steps.length]

export const removedByHand = ({ steps }: Path): string[] =>
  steps.flatMap(({ suggested, removed }) => (suggested ? [] : removed))

export const isAtEnd = (kept: string[], pinned: string[]): boolean =>
  kept.length <= 1 || without(kept, pinned).length === 0
