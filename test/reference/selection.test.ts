import { expect, test } from 'vitest'
import { openTable } from '../selection/tables.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'

const select = async (file, setup) => (await openTable(sharedPath('data', file), setup)).select()
const keptScore = ({ metrics }, wanted) => metrics.find(({ metric }) => metric === wanted).kept.value

describeWithShared('selection on public tables', () => {
  test('concrete keeps age and cement, and Sobol foretells each loss far better than Shapley', async () => {
    const { holdout, branch } = await select('concrete.csv', { target: 'strength' })
    expect(holdout.kept).toEqual(expect.arrayContaining(['age', 'cement']))
    expect(keptScore(holdout, 'r2')).toBeGreaterThan(0.86)
    expect(branch.forecastError.sobol).toBeLessThan(0.01)
    expect(branch.forecastError.shapley).toBeGreaterThan(0.025)
  })

  test('Glucose is the last column standing in pima', async () => {
    const { branch } = await select('pima-diabetes.csv', { target: 'Outcome', shapley: 'off' })
    expect(branch.steps).toHaveLength(7)
    expect(branch.steps.flatMap(({ removed }) => removed)).not.toContain('Glucose')
  })

  test('a sample of adult beats the majority without both of its education columns', async () => {
    const { holdout } = await select('adult.csv', { target: 'income', shapley: 'off', sampleRows: 4000 })
    expect(holdout.kept.filter((name) => name.startsWith('education'))).toHaveLength(1)
    expect(keptScore(holdout, 'accuracy')).toBeGreaterThan(0.83)
  })
})
