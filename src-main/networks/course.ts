import { badSetup } from '../../src-shared/errors.ts'
import { createRandom, deriveSeed, shuffle, type Random } from '../compute/random.ts'
import type { Curves, Member, Schedule } from './types.ts'

export const adam = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 }

/** The running average of the weights reaches back over about this share of the steps so far. */
const averagedShare = 0.1

/** One AdamW update: weights ← `shrink` · weights − `rate` · mean / (√square + ε). */
export interface Step {
  rows: Int32Array
  rate: number
  shrink: number
  /** How far the running average, which is what is validated and kept, then moves towards the weights. */
  blend: number
}

/** One member's batches, learning rates and early stopping, which are the same on every backend. */
export class Course {
  readonly curves: Curves = { training: [], validation: [] }
  #schedule: Schedule
  #order: Int32Array
  #random: Random
  #validates: boolean
  #bestLoss = Infinity
  #bestEpoch = 0

  constructor(schedule: Schedule, { seed, trainingRows, validationRows }: Member) {
    this.#schedule = schedule
    this.#order = trainingRows.slice()
    this.#random = createRandom(deriveSeed(seed, 'batches'))
    this.#validates = validationRows.length > 0
  }

  get finished(): boolean {
    const epoch = this.curves.training.length
    return epoch >= this.#schedule.epochs || epoch - this.#bestEpoch >= this.#schedule.patience
  }

  /** Batches are of equal size, since a last one of a few rows would be a noisy step. */
  nextEpoch(): Step[] {
    const { epochs, batchSize, learningRate, weightDecay } = this.#schedule
    const order = shuffle(this.#order, this.#random)
    const steps = Math.ceil(order.length / batchSize)
    const edge = (step: number) => Math.floor((step * order.length) / steps)
    return Array.from({ length: steps }, (_, step) => {
      const taken = this.curves.training.length * steps + step
      const rate = (learningRate * (1 + Math.cos((Math.PI * taken) / (epochs * steps)))) / 2
      const unbiasing = Math.sqrt(1 - adam.beta2 ** (taken + 1)) / (1 - adam.beta1 ** (taken + 1))
      return {
        rows: order.subarray(edge(step), edge(step + 1)),
        rate: rate * unbiasing,
        shrink: 1 - rate * weightDecay,
        blend: 1 / (1 + averagedShare * taken),
      }
    })
  }

  /** Takes the epoch's mean losses, and says whether the weights are now the ones to keep. */
  endEpoch(trainingLoss: number, validationLoss: number): boolean {
    if (!Number.isFinite(trainingLoss + (this.#validates ? validationLoss : 0)))
      throw badSetup(
        "A network's loss is no longer a finite number: look for infinite or extreme values in the data.",
      )
    this.curves.training.push(trainingLoss)
    if (this.#validates) {
      this.curves.validation.push(validationLoss)
      if (validationLoss >= this.#bestLoss) return false
      this.#bestLoss = validationLoss
    }
    this.#bestEpoch = this.curves.training.length
    return true
  }
}

/** At each epoch, the mean over the members. One that has stopped counts with the weights that it kept. */
export function meanCurves(members: Curves[]): Curves {
  const epochs = Math.max(0, ...members.map(({ training }) => training.length))
  const kept = members.map(({ training, validation }) =>
    validation.length > 0 ? validation.indexOf(Math.min(...validation)) : training.length - 1,
  )
  function meanOf(name: keyof Curves): number[] {
    const having = members.flatMap((curves, member) =>
      curves[name].length > 0 ? [{ values: curves[name], kept: kept[member] }] : [],
    )
    return Array.from(
      { length: having.length > 0 ? epochs : 0 },
      (_, epoch) =>
        having.reduce((total, { values, kept }) => total + (values[epoch] ?? values[kept]), 0) /
        having.length,
    )
  }
  return { training: meanOf('training'), validation: meanOf('validation') }
}
