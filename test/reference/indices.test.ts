import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { largestGap, named, valuesOf } from '../importance/support.ts'
import { scratchFile } from '../support/scratch.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'
import { createWorkbench } from '../support/workbench.ts'

async function open(file, setup) {
  const { call } = createWorkbench()
  await call('project.create', { from: { file }, setup, path: null })
  return (route) => call(route, { allRows: true })
}

const rank = async (file, setup) => (await open(file, setup))('importance.compute')
const rankCase = (name, setup) => rank(sharedPath('cases', `${name}.csv`), { target: 'y', ...setup })
const linesOf = (...path) => readFileSync(sharedPath(...path), 'utf8').split('\n')

describeWithShared('indices on the reference tables', () => {
  test.each(['concrete', 'auto-mpg'])('linear matches statsmodels on %s', async (name) => {
    const expected = JSON.parse(readFileSync(sharedPath('reference', 'ols-r2-shapley.json'), 'utf8')).tables[
      name
    ]
    const complete = linesOf('data', `${name}.csv`).filter((line) => !line.includes('?'))
    const ranking = await rank(scratchFile('table.csv', complete.join('\n')), {
      target: expected.target,
      estimator: 'linear',
    })
    expect(ranking.features.map((feature) => feature.name)).toEqual(expected.features)
    expect(Math.abs(ranking.explained - expected.r2_full)).toBeLessThan(1e-8)
    expect(largestGap(valuesOf(ranking, 'shapley'), expected.shapley_lmg)).toBeLessThan(1e-8)
    expect(largestGap(valuesOf(ranking, 'total'), expected.drop_one_loss)).toBeLessThan(1e-8)
    expect(largestGap(valuesOf(ranking, 'firstOrder'), expected.r2_alone)).toBeLessThan(1e-8)
  })

  test.each([
    ['concrete.csv', 'strength', 'exact'],
    ['pima-diabetes.csv', 'Outcome', 'exact'],
    ['auto-mpg.csv', 'mpg', 'exact'],
    ['adult.csv', 'income', 'sampled'],
    ['arrhythmia.csv', 'class', 'off'],
  ])('auto on %s', async (file, target, shapley) => {
    const call = await open(sharedPath('data', file), { target })
    expect(await call('importance.cost')).toMatchObject({
      shapley,
      duration: expect.not.stringMatching('hours'),
    })
  })

  test('concrete needs age and cement', async () => {
    const ranking = await rank(sharedPath('data', 'concrete.csv'), { target: 'strength', shapley: 'off' })
    expect(['age', 'cement'].map((name) => named(ranking, name).verdict)).toEqual(['needed', 'needed'])
  })

  test('on pima Glucose is by far the most needed, and the class scores stand beside the baseline', async () => {
    const ranking = await rank(sharedPath('data', 'pima-diabetes.csv'), { target: 'Outcome', shapley: 'off' })
    const [most, next] = ranking.features.toSorted((a, b) => b.total.value - a.total.value)
    expect(most.name).toBe('Glucose')
    expect(most.total.value).toBeGreaterThan(2 * next.total.value)
    expect(ranking.baseline).toEqual({ class: '0', accuracy: expect.closeTo(500 / 768, 9) })
    expect(ranking.scores.auc).toBeGreaterThan(0.8)
    expect(ranking.scores.balancedAccuracy).toBeLessThan(ranking.scores.accuracy)
  })

  test('copies have totals near 0 and equal effects', async () => {
    const ranking = await rankCase('copied-column')
    const [a, again] = ['a', 'a_again'].map((name) => named(ranking, name))
    expect(Math.max(Math.abs(a.total.value), Math.abs(again.total.value))).toBeLessThan(0.005)
    expect(a.shapley.value).toBeGreaterThan(0.4)
    expect(a.shapley.value).toBeCloseTo(again.shapley.value, 2)
    expect(a.coveredBy).toEqual(['a_again'])
  })

  test('a category with many levels is one idle variable', async () => {
    const { features } = await rankCase('many-levels', { learner: 'boosted' })
    const [, blended] = (await rankCase('many-levels')).features
    expect([blended.name, Math.abs(blended.total.value) < 0.01]).toEqual(['branch', true])
    expect(features).toMatchObject([{ name: 'a' }, { name: 'branch', verdict: 'no-signal' }])
    expect(Math.abs(features[1].total.value)).toBeLessThan(0.01)
  })

  test('rows with a gap in a column are used', async () => {
    expect((await rankCase('gaps')).rows).toBe(195)
  })

  test('text labels give the numbers of 1 and 0', async () => {
    const coded = linesOf('cases', 'text-labels.csv').map((line) =>
      line.replace('Yes', '1').replace('No', '0'),
    )
    const text = await rankCase('text-labels', { target: 'churned' })
    expect(text.positiveClass).toBe('Yes')
    expect(text.features).toEqual(
      (await rank(scratchFile('coded.csv', coded.join('\n')), { target: 'churned' })).features,
    )
  })

  test.each(['learner', 'neighbours', 'linear'])(
    'a class of one row gives finite results by %s',
    async (estimator) => {
      expect((await rankCase('one-row-class', { target: 'grade', estimator })).explained).toBeGreaterThan(0.3)
    },
  )

  test.each([
    ['repeated-customers', 'learner', { group: 'customer' }],
    ['repeated-customers', 'neighbours', { group: 'customer' }],
    ['random-walk', 'learner', { time: 'day' }],
  ])('%s looks predictable by %s only while its rows are shuffled', async (name, estimator, roles) => {
    expect((await rankCase(name, { estimator, autoGroup: false })).explained).toBeGreaterThan(0.7)
    expect((await rankCase(name, { estimator, ...roles })).explained).toBeLessThan(0.1)
  })
})
