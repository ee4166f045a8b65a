import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Pool } from '../../src-main/compute/pool.ts'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sum } from '../../src-main/compute/statistics.ts'
import { initialWeights, networkOf, outputCount } from '../../src-main/networks/architectures.ts'
import { meanCurves } from '../../src-main/networks/course.ts'
import { predictEnsemble, trainEnsemble } from '../../src-main/networks/ensemble.ts'
import { predictMembers, trainMember } from '../../src-main/networks/simd/member.ts'
import { SimdNetwork } from '../../src-main/networks/simd/simd-network.ts'
import { agreementCases, membersOf, problemOf, relativeError } from '../support/networks.ts'
import { createRun } from '../support/run.ts'

const mlp = { kind: 'mlp', inputs: 6, hidden: [32], outputs: 6 }

/** The mean KL over `rows` in float64, from predicted shares. */
function divergence({ architecture, inputs, targets }, shares, rows) {
  const width = outputCount(architecture)
  const ofRow = (row) => {
    const counted = range(width)
      .map((i) => row * width + i)
      .filter((at) => inputs.support?.[at] !== 0 && targets[at] > 0)
    const total = sum(counted.map((at) => targets[at]))
    return sum(counted.map((at) => (targets[at] / total) * Math.log(targets[at] / total / shares[at])))
  }
  return sum([...rows].map(ofRow)) / rows.length
}

function plainMlp({ parameters }, weights, row) {
  let x = row
  for (let layer = 0; layer < parameters.length; layer += 2) {
    const [{ offset, columns }, bias] = parameters.slice(layer)
    const isLast = layer === parameters.length - 2
    x = range(bias.columns).map((unit) => {
      const products = x.map(
        (value, i) => value * weights[offset + (isLast ? unit * columns + i : i * columns + unit)],
      )
      return Math.max(weights[bias.offset + unit] + sum(products), isLast ? -Infinity : 0)
    })
  }
  return x
}

describe('the SIMD kernels', () => {
  it('give the softmax of a plain MLP over its support, at any size and density', () => {
    const size = (max) => fc.integer({ min: 1, max })
    const shapes = fc.record({
      kind: fc.constant('mlp'),
      inputs: size(40),
      hidden: fc.array(size(70), { minLength: 1, maxLength: 3 }),
      outputs: size(40),
    })
    fc.assert(
      fc.property(shapes, size(70), fc.constantFrom(1, 0.7, 0.15), (architecture, rows, density) => {
        const { inputs } = problemOf(architecture, { rows, density })
        const network = networkOf(architecture)
        const random = createRandom(1)
        const weights = new Float32Array(network.size).map(() => 0.2 * randomNormal(random))
        const [shares] = predictMembers({ architecture, loss: 'kl', members: 1, weights }, inputs)
        const expected = range(rows).flatMap((row) => {
          const logits = plainMlp(network, weights, [
            ...inputs.values.subarray(row * architecture.inputs, (row + 1) * architecture.inputs),
          ])
          const odds = logits.map((logit, i) =>
            inputs.support?.[row * architecture.outputs + i] === 0 ? 0 : Math.exp(logit),
          )
          return odds.map((value) => value && value / sum(odds))
        })
        expect(relativeError([1, ...shares], [1, ...expected])).toBeLessThan(1e-5)
      }),
      { seed: 1, numRuns: 60 },
    )
  })

  it.each(agreementCases)(
    'have a gradient that foretells the change in loss for $name',
    ({ problem, members: [member] }) => {
      const simd = new SimdNetwork(problem, null)
      const random = createRandom(2)
      const weights = initialWeights(simd.network, { seed: 1 }).map(
        (weight) => weight + 0.1 * randomNormal(random),
      )
      const lossAt = (values, learning) => (
        (simd.weights = values),
        simd.loss(member.trainingRows, learning) / member.trainingRows.length
      )
      lossAt(weights, true)
      const { gradient } = simd
      const length = Math.hypot(...gradient)
      const [up, down] = [1e-3, -1e-3].map((step) =>
        lossAt(
          weights.map((weight, i) => weight + (step * gradient[i]) / length),
          false,
        ),
      )
      expect((up - down) / 2e-3 / length).toBeCloseTo(1, 1)
    },
  )
})

describe('an ensemble', () => {
  it.each([
    [mlp, { rows: 400 }],
    [
      { kind: 'unet', height: 5, width: 6, channels: 1, block: 1, filters: [8, 8] },
      { rows: 120, density: 0.6 },
    ],
    [{ kind: 'sequence', length: 7, vocabulary: 12, filters: 8 }, { rows: 300 }],
  ])('of the kind $kind learns, and its curve is the KL of what it keeps', async (architecture, options) => {
    const problem = problemOf(architecture, {
      ...options,
      epochs: 40,
      patience: 40,
      learningRate: 0.02,
      weightDecay: 0,
    })
    const [member] = membersOf(problem, 1)
    const { ensemble, curves } = await trainEnsemble(problem, [member], createRun())
    const [shares] = await predictEnsemble(ensemble, problem.inputs, createRun())
    const untrained = { ...ensemble, weights: new Float32Array(ensemble.weights.length) }
    const evenLoss = divergence(problem, predictMembers(untrained, problem.inputs)[0], member.validationRows)
    const loss = divergence(problem, shares, member.validationRows)
    expect(loss).toBeLessThan(evenLoss / 4)
    expect(loss).toBeCloseTo(Math.min(...curves.validation), 5)
  })

  it('stops when the validation loss stops falling, and goes back to its best weights', () => {
    const problem = problemOf(mlp, { epochs: 500, patience: 20, learningRate: 0.03 })
    const [member] = membersOf(problem, 1)
    const { weights, curves } = trainMember(problem, member)
    const best = Math.min(...curves.validation)
    expect(curves.validation.length - 1 - curves.validation.indexOf(best)).toBe(20)
    expect(curves.validation.at(-1)).toBeGreaterThan(best + 1e-3)
    const [shares] = predictMembers({ architecture: mlp, loss: 'kl', members: 1, weights }, problem.inputs)
    expect(divergence(problem, shares, member.validationRows)).toBeCloseTo(best, 5)
  })

  it('is the same on any number of threads, and whatever other members there are', async () => {
    const problem = problemOf(mlp, { rows: 500, epochs: 30 })
    const members = membersOf(problem, 4)
    const pool = new Pool(1)
    const [one, two] = [
      await trainEnsemble(problem, members, createRun({ pool })),
      await trainEnsemble(problem, members, createRun()),
    ]
    expect(one).toEqual(two)
    expect(await predictEnsemble(one.ensemble, problem.inputs, createRun())).toEqual(
      predictMembers(one.ensemble, problem.inputs),
    )
    expect(one.ensemble.weights.slice(-networkOf(mlp).size)).toEqual(trainMember(problem, members[3]).weights)
    await pool.close()
  })

  // Projects store weights and shapes. If these digits move, stored explainers would silently give other answers.
  it('reads stored weights as it always has', () => {
    const summaries = agreementCases.map(({ problem: { architecture, inputs, loss } }) => {
      const weights = new Float32Array(networkOf(architecture).size).map(
        (_, place) => Math.sin(place * place) / 2,
      )
      const [outputs] = predictMembers({ architecture, loss, members: 1, weights }, inputs)
      return Number(mean(outputs.map((value, place) => value * (place % 7))).toPrecision(4))
    })
    expect(summaries).toEqual([0.5762, 0.1014, -3.001, 0.09617, 0.2965])
  })

  it('refuses weights that do not fit its shape', () => {
    const ensemble = {
      architecture: mlp,
      loss: 'kl',
      members: 2,
      weights: new Float32Array(networkOf(mlp).size),
    }
    expect(() => predictMembers(ensemble, problemOf(mlp).inputs)).toThrow(
      /has 422 weights where its shape needs 844/,
    )
  })

  it('gives a text the same shares however far it is padded', () => {
    const sharesAt = (length) => {
      const architecture = { kind: 'sequence', length, vocabulary: 9, filters: 8 }
      const weights = initialWeights(networkOf(architecture), { seed: 3 })
      const values = Float32Array.from(range(length), (place) => [4, 2, 7][place] ?? 0)
      return [
        ...predictMembers(
          { architecture, loss: 'kl', members: 1, weights },
          { rows: 1, values, support: null },
        )[0],
      ]
    }
    expect(sharesAt(9)).toEqual([...sharesAt(3), 0, 0, 0, 0, 0, 0])
    expect(sum(sharesAt(3))).toBeCloseTo(1, 6)
  })

  it('shows its curves while it trains, and can be cancelled', async () => {
    const problem = problemOf(mlp, { rows: 20_000, epochs: 5000, patience: 5000 })
    const controller = new AbortController()
    const progress = ({ done, total, curves }) =>
      done > 0 && controller.abort({ total, points: curves.map(({ values }) => values.length > 0) })
    const training = trainEnsemble(
      problem,
      membersOf(problem, 3),
      createRun({ signal: controller.signal, progress }),
    )
    await expect(training).rejects.toEqual({ total: 15_000, points: [true, true] })
  })

  it.each([Infinity, NaN])('refuses to hand back weights that an input of %d has spoiled', (value) => {
    const problem = problemOf(mlp)
    problem.inputs.values.fill(value, 0, 60)
    expect(() => trainMember(problem, membersOf(problem, 1)[0])).toThrow(/no longer a finite number/)
  })

  it('averages a member that has stopped at the epoch that it kept', () => {
    const stopped = { training: [8, 6], validation: [2, 4] }
    expect(meanCurves([stopped, { training: [4, 2, 2], validation: [6, 4, 0] }])).toEqual({
      training: [6, 4, 5],
      validation: [4, 4, 1],
    })
  })
})
