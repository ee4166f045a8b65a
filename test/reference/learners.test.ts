import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { mean, range } from '../../src-main/compute/statistics.ts'
import { referenceDataset } from '../learners/reference-tables.ts'
import { accuracy, explained, predictionsOf } from '../learners/scores.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'

const peers = { linear: 'LR', tree: 'DT', forest: 'RF', boosted: 'HGB' }

describeWithShared('the built-in learners', () => {
  it.each(['pima-diabetes', 'wine', 'auto-mpg', 'concrete', 'adult'])(
    'keep up with scikit-learn on %s',
    async (name) => {
      const { scores } = JSON.parse(readFileSync(sharedPath('reference', 'cv-scores.json'), 'utf8')).tables[
        name
      ]
      const data = await referenceDataset(name)
      const scoreOf = data.target.classes ? accuracy : explained
      for (const [learner, peer] of Object.entries(peers)) {
        const repeats = range(name === 'adult' ? 1 : 5).map((seed) =>
          predictionsOf(learner, data, undefined, seed),
        )
        const score = mean((await Promise.all(repeats)).map(([predictions]) => scoreOf(data, predictions)))
        expect(score, learner).toBeGreaterThan(scores[peer].mean - (learner === 'tree' ? 0.04 : 0.02))
      }
    },
  )

  it("boosting finds madelon's clusters among its 480 noise columns", async () => {
    const data = await referenceDataset('madelon')
    expect(accuracy(data, (await predictionsOf('boosted', data))[0])).toBeGreaterThan(0.85)
  })

  it('boosting explains more of arrhythmia, with its tiny classes, than the 0.33 of plain boosting', async () => {
    const data = await referenceDataset('arrhythmia')
    expect(explained(data, (await predictionsOf('boosted', data))[0])).toBeGreaterThan(0.4)
  })
})
