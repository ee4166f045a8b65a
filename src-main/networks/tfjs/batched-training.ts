import { setImmediate } from 'node:timers/promises'
import * as tf from '@tensorflow/tfjs-core'
import { costOf, initialWeights, type Network } from '../architectures.ts'
import { adam, Course, type Step } from '../course.ts'
import type { Curves, Member, Problem } from '../types.ts'
import { BatchedProblem, lossesAndGradient, stackMasks } from './batched-problem.ts'

/** The most numbers in one tensor. Members that would pass it train in a later group. */
const tensorBudget = 2 ** 25

/** Each is members × the network's size. */
type State = Record<'weights' | 'means' | 'squares' | 'averages' | 'best', tf.Tensor>

const noRows = new Int32Array(0)
const perMember = (values: number[]) => tf.tensor(values, [values.length, 1])

function firstWeights(network: Network, members: Member[]): tf.Tensor {
  const weights = new Float32Array(members.length * network.size)
  members.forEach((member, index) => weights.set(initialWeights(network, member), index * network.size))
  return tf.tensor(weights, [members.length, network.size])
}

/** Members that train as one computation. Each follows its own course, and leaves the group when that ends. */
class Group {
  #problem: BatchedProblem
  #state: State
  #masks: tf.Tensor | null
  #members: Member[]

  constructor(problem: BatchedProblem, members: Member[]) {
    const weights = firstWeights(problem.network, members)
    const { shape } = weights
    this.#problem = problem
    this.#members = members
    this.#masks = stackMasks(members.map(({ inputMask }) => inputMask))
    this.#state = {
      weights,
      means: tf.zeros(shape),
      squares: tf.zeros(shape),
      averages: tf.zeros(shape),
      best: tf.zeros(shape),
    }
  }

  /** Takes each member's steps, and returns its mean loss. */
  async train(epoch: Step[][]): Promise<number[]> {
    const batches = epoch.map((steps) => steps.map(({ rows }) => rows))
    return this.#meanLosses(batches, (rows, index) => {
      const { value, grad } = lossesAndGradient(
        (weights) => this.#problem.losses(weights, this.#masks, rows),
        this.#state.weights,
      )
      this.#update(
        grad,
        epoch.map((steps) => steps.at(index)),
      )
      return value
    })
  }

  validate(batchSize: number): Promise<number[]> {
    const batches = this.#members.map(({ validationRows: rows }) =>
      Array.from({ length: Math.ceil(rows.length / batchSize) }, (_, index) =>
        rows.subarray(index * batchSize, (index + 1) * batchSize),
      ),
    )
    return this.#meanLosses(batches, (rows) => this.#problem.losses(this.#state.averages, this.#masks, rows))
  }

  keepWeights(improved: boolean[]): void {
    tf.tidy(() => {
      const { averages, best } = this.#state
      const share = perMember(improved.map(Number))
      this.#replace({ best: tf.add(tf.mul(averages, share), tf.mul(best, tf.sub(1, share))) })
    })
  }

  /** Takes members out of the group, and returns their best weights. */
  async release(leaving: boolean[]): Promise<Float32Array[]> {
    if (!leaving.includes(true)) return []
    const { size } = this.#problem.network
    const places = (left: boolean) => leaving.flatMap((leaves, place) => (leaves === left ? [place] : []))
    const take = (tensor: tf.Tensor, left: boolean) => tf.gather(tensor, tf.tensor1d(places(left), 'int32'))
    const best = await read(tf.tidy(() => take(this.#state.best, true)))
    this.#members = this.#members.filter((_, place) => !leaving[place])
    tf.dispose(this.#masks ?? [])
    this.#masks = stackMasks(this.#members.map(({ inputMask }) => inputMask))
    if (this.#members.length === 0) tf.dispose(this.#state)
    else
      tf.tidy(() =>
        this.#replace(
          Object.fromEntries(
            Object.entries(this.#state).map(([name, tensor]) => [name, take(tensor, false)]),
          ),
        ),
      )
    return places(true).map((_, index) => best.slice(index * size, (index + 1) * size))
  }

  /** The sums stay on the device, so that it is waited for once an epoch and not at every step. */
  async #meanLosses(
    batches: Int32Array[][],
    lossesOf: (rows: Int32Array[], index: number) => tf.Tensor,
  ): Promise<number[]> {
    const counts = batches.map((own) => own.reduce((count, rows) => count + rows.length, 0))
    let means = tf.zeros([batches.length])
    for (let index = 0; batches.some((own) => index < own.length); index++) {
      const rows = batches.map((own) => own[index] ?? noRows)
      const shares = rows.map(({ length }, member) => length && length / counts[member])
      const before = means
      means = tf.tidy(() => tf.add(before, tf.mul(lossesOf(rows, index), shares)))
      before.dispose()
    }
    return [...(await read(means))]
  }

  /** A member whose epoch is shorter than the others' has no step at the end, and stays as it is. */
  #update(gradient: tf.Tensor, steps: (Step | undefined)[]): void {
    const each = (pick: (step: Step) => number, idle: number) =>
      perMember(steps.map((step) => (step ? pick(step) : idle)))
    const follow = (average: tf.Tensor, value: tf.Tensor, share: (step: Step) => number) =>
      tf.add(average, tf.mul(tf.sub(value, average), each(share, 0)))
    const means = follow(this.#state.means, gradient, () => 1 - adam.beta1)
    const squares = follow(this.#state.squares, tf.square(gradient), () => 1 - adam.beta2)
    const direction = tf.div(means, tf.add(tf.sqrt(squares), adam.epsilon))
    const shrunk = tf.mul(
      this.#state.weights,
      each(({ shrink }) => shrink, 1),
    )
    const weights = tf.sub(
      shrunk,
      tf.mul(
        direction,
        each(({ rate }) => rate, 0),
      ),
    )
    this.#replace({
      means,
      squares,
      weights,
      averages: follow(this.#state.averages, weights, ({ blend }) => blend),
    })
  }

  #replace(changes: Partial<State>): void {
    for (const [name, tensor] of Object.entries(changes) as [keyof State, tf.Tensor][]) {
      this.#state[name].dispose()
      this.#state[name] = tf.keep(tensor)
    }
  }
}

async function read(tensor: tf.Tensor): Promise<Float32Array> {
  const values = await tensor.data<'float32'>()
  tensor.dispose()
  return values
}

/** After each epoch: the members that took part, with their losses, and their weights if they have finished. */
export type EpochReport = { member: number; curves: Curves; weights: Float32Array | null }[]

/** Trains on the current TensorFlow.js backend. */
export async function trainBatched(
  problem: Problem,
  members: Member[],
  report: (epoch: EpochReport) => void,
): Promise<void> {
  const { architecture, schedule } = problem
  const batched = new BatchedProblem(problem)
  const perMemberTensor = Math.max(batched.network.size, schedule.batchSize * costOf(architecture).widest)
  const groupSize = Math.max(1, Math.floor(tensorBudget / perMemberTensor))
  for (let first = 0; first < members.length; first += groupSize) {
    const some = members.slice(first, first + groupSize)
    const group = new Group(batched, some)
    let active = some.map((member, index) => ({
      member: first + index,
      course: new Course(schedule, member),
    }))
    while (active.length > 0) {
      const training = await group.train(active.map(({ course }) => course.nextEpoch()))
      const validation = await group.validate(schedule.batchSize)
      group.keepWeights(
        active.map(({ course }, place) => course.endEpoch(training[place], validation[place])),
      )
      const released = await group.release(active.map(({ course }) => course.finished))
      report(
        active.map(({ member, course }) => ({
          member,
          curves: course.curves,
          weights: course.finished ? (released.shift() as Float32Array) : null,
        })),
      )
      active = active.filter(({ course }) => !course.finished)
      // libtensorflow never waits, and the process must get to send its reports and to notice that its parent has gone.
      await setImmediate()
    }
  }
  batched.dispose()
}

export async function firstGradient(
  problem: Problem,
  members: Member[],
): Promise<{ losses: Float32Array; gradient: Float32Array }> {
  const batched = new BatchedProblem(problem)
  const { value, grad } = tf.tidy(() => {
    const masks = stackMasks(members.map(({ inputMask }) => inputMask))
    const rows = members.map(({ trainingRows }) => trainingRows)
    return lossesAndGradient(
      (weights) => batched.losses(weights, masks, rows),
      firstWeights(batched.network, members),
    )
  })
  batched.dispose()
  return { losses: await read(value), gradient: await read(grad) }
}
