import { describe, expect, test } from 'vitest'
import { poolEstimates, withMargin } from '../../src-main/evaluation/intervals.ts'
import { lossFormat } from '../../src-shared/catalog/metrics.ts'
import { formatEstimate } from '../../src-shared/format.ts'
import { judgeLoss } from '../../src-shared/margin.ts'
import { describeConclusion } from '../../src-shared/present/selection-conclusion.ts'
import { defaultSetup } from '../../src-shared/setup.ts'
import { openTable, smallTable } from './tables.ts'

describe('the words of a conclusion', () => {
  const target = { name: 'y', task: 'classification', classes: ['no', 'yes'] }

  test.each([
    [-0.03, -0.01, null, 'predicts y better than all 2'],
    [-0.03, -0.01, null, 'The gain of 0.020 (0.010 to 0.030) is more than noise'],
    [-0.0003, -0.0001, null, 'predicts y about as well as all 2'],
    [0.0001, 0.0003, 0.00005, 'loss of 0.0002 (0.0001 to 0.0003) is over the tolerance of 0.00005'],
    [-0.01, 0.014, null, 'predicts y about as well as all 2'],
    [0.002, 0.014, null, 'predicts y almost as well as all 2'],
    [-0.03, 0.016, null, 'may lose up to 0.016 in AUC against all 2'],
    [0.002, 0.05, null, 'predicts y less well than all 2'],
    [-0.03, 0.05, 0.06, 'predicts y about as well as all 2'],
    [-0.01, 0.014, 0.01, 'may lose up to 0.014 in AUC against all 2'],
  ])('an AUC of 0.8 that loses %d to %d, with the tolerance %s, %s', (low, high, tolerance, words) => {
    const decision = { ...defaultSetup, metric: 'auc', tolerance }
    const loss = { value: (low + high) / 2, low, high }
    const [all, kept] = [0.8, 0.79].map((value) => withMargin(value, 0.05))
    const scale = { metric: 'auc', baseline: 0.5, scores: [all, kept] }
    const headline = { ...scale, all, kept, loss, judged: judgeLoss(loss, scale, decision) }
    const conclusion = { test: 'sealed', kept: ['a'], dropped: ['b'], rows: 80, perClass: [], headline }
    expect(describeConclusion({ ...conclusion, evidence: 'predicts' }, decision, target)).toContain(words)
  })

  test('the gain of an error is how far it falls below guessing', () => {
    const scale = { metric: 'rmse', baseline: 10, scores: [withMargin(7, 1), withMargin(6, 1)] }
    expect(judgeLoss(withMargin(1, 1), scale, defaultSetup).margin).toBeCloseTo(0.2, 12)
  })
})

describe('sealed rows and nested validation together', () => {
  test('two samples of one spread give the interval of all their rows', () => {
    const sample = (value, rows) => ({ estimate: withMargin(value, 1 / Math.sqrt(rows)), rows })
    const { value, low, high } = poolEstimates([sample(0, 20), sample(0.1, 80)])
    expect([value, low, high]).toEqual([0.08, -0.02, 0.18].map((figure) => expect.closeTo(figure, 12)))
  })

  test('a loss that one part has shown is not averaged away', () => {
    const parts = [
      { estimate: withMargin(0.3, 0.05), rows: 20 },
      { estimate: withMargin(0, 0.01), rows: 80 },
    ]
    expect(poolEstimates(parts).high).toBeCloseTo(0.25, 12)
  })

  test('are pooled for the automatic choice, whatever is tolerated later, and for no other', async () => {
    const { call, select } = await openTable(smallTable(3, 100), { learner: 'linear', shapley: 'off' })
    expect((await select()).holdout.pooled).toBeNull()
    const { holdout, nested } = await call('selection.nested', {})
    const [sealedLoss, nestedLoss] = [holdout, nested].map(({ metrics }) => metrics[0].loss)
    expect(holdout.pooled).toMatchObject({
      nestedRows: 80,
      nestedLoss,
      loss: { value: expect.closeTo(0.2 * sealedLoss.value + 0.8 * nestedLoss.value, 12) },
    })
    for (const loss of [sealedLoss, nestedLoss]) expect(holdout.text).toContain(formatEstimate(loss))
    expect(holdout.text).toContain(`pooled loss of ${formatEstimate(holdout.pooled.loss, lossFormat('r2'))}`)

    await call('project.configure', { tolerance: 0.001 })
    expect((await call('selection.get', {})).holdout.pooled).toEqual(holdout.pooled)
    await call('project.configure', { tolerance: null })
    expect((await call('selection.finish', { columns: ['strong'] })).holdout.pooled).toBeNull()
  })
})
