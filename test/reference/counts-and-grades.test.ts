import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { sum } from '../../src-main/compute/statistics.ts'
import { guessesFor, guessFrom, rowLosses } from '../../src-main/targets/kinds.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'
import { expectCoefficients } from '../support/unpenalised.ts'
import { createWorkbench } from '../support/workbench.ts'

const singapore = sharedPath('outcomes', 'singapore-auto.csv.gz')
const arthritis = sharedPath('outcomes', 'arthritis.csv')
const claims = { target: 'Clm_Count', exposure: 'Exp_weights' }

describeWithShared('counts, amounts and grades', () => {
  const referenceFor = (name: string) =>
    JSON.parse(readFileSync(sharedPath('outcomes', 'reference.json'), 'utf8'))[name]
  const valuesOf = ({ terms }) =>
    Object.fromEntries(Object.keys(terms).map((name) => [name, terms[name].value]))

  test('Poisson regression with an exposure, and its deviances, match statsmodels', async () => {
    const reference = referenceFor('singapore-auto')
    const { data, predictions } = await expectCoefficients(singapore, claims, valuesOf(reference))
    expect(sum(rowLosses(data, predictions))).toBeCloseTo(reference.deviance, 3)
    expect(sum(rowLosses(data, guessesFor(data.rows, guessFrom(data))))).toBeCloseTo(
      reference.nullDeviance,
      3,
    )
  })

  test('proportional odds match statsmodels', () =>
    expectCoefficients(arthritis, { target: 'y' }, valuesOf(referenceFor('arthritis'))))

  test('gamma regression, and Tweedie regression at the power 1.5, match the GLM of statsmodels', async () => {
    await expectCoefficients(
      arthritis,
      { target: 'y', task: 'amount' },
      {
        const: 0.717266227,
        trt: 0.0997579413,
        baseline: 0.119861005,
        age: -0.00167506448,
        time: 0.0125165102,
      },
    )
    await expectCoefficients(
      singapore,
      { target: 'Clm_Count', task: 'amount' },
      { const: -2.11381365, NCD: -0.0131702924, VAgeCat: -0.160541403, Female: -0.200653743 },
    )
  })

  async function select(file: string, setup) {
    const { call } = createWorkbench()
    await call('project.create', { from: { file }, setup: { ...setup, shapley: 'off' }, path: null })
    await call('selection.start', {})
    await call('selection.run', { until: 'recommendation' })
    return { call, ...(await call('selection.finish', {})).holdout }
  }

  test('claims in Singapore follow the no-claim discount and the age of the vehicle', async () => {
    const { kept, predicts } = await select(singapore, { ...claims, learner: 'linear' })
    expect(predicts).toBe(true)
    expect(kept).toEqual(expect.arrayContaining(['NCD', expect.stringMatching(/^VAge|^AutoAge/)]))
  })

  test('the grades of arthritis follow the baseline, and the treatment is not "No signal"', async () => {
    const { kept, call } = await select(arthritis, { target: 'y', group: 'id' })
    expect(kept).toContain('baseline')
    const { features } = await call('importance.compute', { allRows: true })
    expect(features.find(({ name }) => name === 'trt')?.verdict).toMatch(/needed|unclear/)
  })

  test('a count of 0 to 10 keeps the columns that act', async () => {
    const { kept, classes } = await select(sharedPath('cases', 'count-target.csv'), { target: 'y' })
    expect([classes, kept]).toEqual([null, expect.arrayContaining(['a', 'b', 'c'])])
  })
})
