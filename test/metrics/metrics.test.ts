import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { metricsFor } from '../../src-shared/catalog/metrics.ts'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sampleVariance, sigmoid, sum } from '../../src-main/compute/statistics.ts'
import { compareModels } from '../../src-main/evaluation/comparison.ts'
import { diagnose } from '../../src-main/targets/kinds.ts'
import { majorityBaseline, score, scoreRows, standardisedAccuracy } from '../../src-main/evaluation/scores.ts'
import { weightedMean } from '../../src-shared/scoring/row-scores.ts'

const rows = range(60)
const weights = Float64Array.from(rows, (i) => 1 + ((i * 7) % 5))
const outcomes = (values, classes, given = null) => ({
  rows: values.length,
  weights: given,
  target: {
    task: classes ? 'classification' : 'regression',
    values: Float64Array.from(values),
    classes: classes && range(classes).map(String),
  },
})

function example(classes, given = null) {
  if (!classes) {
    const values = rows.map((i) => ((i * 37) % 23) / 4)
    return [
      outcomes(values, null, given),
      Float64Array.from(rows, (i) => values[i] + (((i * 11) % 13) - 6) / 5),
    ]
  }
  const values = rows.map((i) => (i * i + Math.floor(i / 7)) % classes)
  const probabilities = rows.flatMap((i) => {
    const raw = range(classes).map(
      (k) => 1 + ((i * i * (3 + 5 * k) + k * i) % 11) + 2 * Number(values[i] === k),
    )
    return raw.map((part) => part / sum(raw))
  })
  return [outcomes(values, classes, given), Float64Array.from(probabilities)]
}

// From scikit-learn 1.9.1, in the order of metricsFor. R² of classes is variance-weighted over one-hot columns, AUC
// is one against the rest, sensitivity is recall_score, and Gini is 2 * roc_auc_score - 1.
const reference = [
  { classes: null, weighted: false, scores: [0.793638929897, 0.761577310586, 0.66] },
  { classes: null, weighted: true, scores: [0.750076509043, 0.764489662745, 0.666666666667] },
  {
    classes: 2,
    weighted: false,
    scores: [
      0.220508151338, 0.666666666667, 0.669683257919, 0.794117647059, 0.564864052211, 0.692307692308,
      0.588235294118,
    ],
  },
  {
    classes: 2,
    weighted: true,
    scores: [
      0.228316569583, 0.677777777778, 0.682503770739, 0.800904977376, 0.560426853997, 0.717948717949,
      0.601809954751,
    ],
  },
  {
    classes: 3,
    weighted: false,
    scores: [0.20977396171, 0.5, 0.509259259259, 0.843643351856, 0.885067167219, 0.687286703712],
  },
  {
    classes: 3,
    weighted: true,
    scores: [0.20696680901, 0.511111111111, 0.515165031222, 0.844031071506, 0.890370011356, 0.688062143012],
  },
]

describe('metrics', () => {
  test.each(reference)('agree with scikit-learn for $classes classes, weighted: $weighted', (given) => {
    const [data, predictions] = example(given.classes, given.weighted ? weights : null)
    const metrics = metricsFor(data.target)
    expect(metrics).toHaveLength(given.scores.length)
    metrics.forEach((metric, place) => {
      const { value, byRow } = scoreRows(metric, data, predictions)
      expect(value, metric).toBeCloseTo(given.scores[place], 10)
      expect(weightedMean(data, byRow), metric).toBeCloseTo(value, 10)
    })
  })

  test('the cut-off, the confusion matrix and calibration agree with scikit-learn', () => {
    const [data, predictions] = example(2)
    expect(score('sensitivity', data, predictions, { cutoff: 0.62 })).toBeCloseTo(0.5384615384615384, 10)
    const { confusion, calibration } = diagnose(data, predictions, 0.5)
    expect(confusion).toEqual([
      [22, 12],
      [8, 18],
    ])
    expect(calibration.map(({ observed }) => observed)).toEqual(
      [0.0, 0.0, 0.2, 0.625, 0.444444444444, 0.416666666667, 1.0, 1.0].map((share) =>
        expect.closeTo(share, 10),
      ),
    )
  })

  test.each([2, 3])("Gini's intervals are the AUC's on its own scale, for %i classes", (classes) => {
    const [data, all] = example(classes, weights)
    const kept = all.map((_, at) => all[(at + classes) % all.length])
    const rivals = { all, kept, baseline: all.map(() => 1 / classes) }
    const compared = compareModels({ ...data, groups: null, times: null }, rivals, {
      cutoff: 0.5,
      level: 0.9,
    })
    const [auc, gini] = ['auc', 'gini'].map((name) => compared.find(({ metric }) => metric === name))
    expect(gini.baseline).toBeCloseTo(0, 10)
    for (const end of ['value', 'low', 'high']) {
      expect(gini.all[end]).toBeCloseTo(2 * auc.all[end] - 1, 10)
      expect(gini.loss[end]).toBeCloseTo(2 * auc.loss[end], 10)
    }
  })

  test('the area under the drawn ROC curve is the AUC', () => {
    const [{ auc, points }] = diagnose(...example(2), 0.5).roc
    const strips = points
      .slice(1)
      .map(
        (to, i) =>
          ((to.falsePositiveRate - points[i].falsePositiveRate) *
            (to.truePositiveRate + points[i].truePositiveRate)) /
          2,
      )
    expect(sum(strips)).toBeCloseTo(auc, 10)
  })

  test('a whole weight counts as that many rows, and a row without a prediction as none', () => {
    const counts = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 60, maxLength: 60 })
    const property = fc.property(counts, fc.constantFrom(null, 2, 3), (repeats, classes) => {
      const [data, predictions] = example(
        classes,
        Float64Array.from(repeats, (count) => count || 9),
      )
      const width = classes ?? 1
      const copies = rows.flatMap((row) => Array(repeats[row]).fill(row))
      const repeated = outcomes(
        copies.map((row) => data.target.values[row]),
        classes,
      )
      const theirs = Float64Array.from(
        copies.flatMap((row) => [...predictions.subarray(row * width, (row + 1) * width)]),
      )
      const gapped = predictions.map((value, place) => (repeats[Math.floor(place / width)] ? value : NaN))
      for (const metric of metricsFor(data.target))
        expect(score(metric, data, gapped)).toBeCloseTo(score(metric, repeated, theirs), 10)
    })
    fc.assert(property, { seed: 1, numRuns: 30 })
  })

  test.each([null, 2])("the rows' influence gives the true standard error, for %s classes", (classes) => {
    const random = createRandom(5)
    const size = 300
    const draws = range(400).map(() => {
      const signal = range(size).map(() => 1.5 * randomNormal(random) - 1)
      if (!classes)
        return [
          outcomes(
            signal.map((x) => x + randomNormal(random)),
            null,
          ),
          Float64Array.from(signal),
        ]
      const chances = signal.map(sigmoid)
      return [
        outcomes(
          chances.map((p) => Number(random() < p)),
          2,
        ),
        Float64Array.from(chances.flatMap((p) => [1 - p, p])),
      ]
    })
    for (const metric of metricsFor(draws[0][0].target)) {
      const scores = draws.map(([data, predictions]) => scoreRows(metric, data, predictions))
      const claimed = mean(scores.map(({ byRow }) => sampleVariance(byRow) / size))
      const ratio = Math.sqrt(claimed / sampleVariance(scores.map(({ value }) => value)))
      expect(Math.abs(ratio - 1), metric).toBeLessThan(0.1)
    }
  })

  test('a metric that the rows cannot give is null', () => {
    const negatives = outcomes([0, 0], 2)
    const predictions = Float64Array.of(0.6, 0.4, 0.3, 0.7)
    for (const metric of ['auc', 'sensitivity', 'r2'])
      expect(score(metric, negatives, predictions)).toBeNull()
    expect(score('balanced-accuracy', negatives, predictions)).toBe(0.5)
  })

  test('standardised accuracy flatters the majority baseline', () => {
    const baseline = majorityBaseline(outcomes([0, 0, 0, 1], 2))
    expect([baseline, standardisedAccuracy(baseline, 2), standardisedAccuracy(1 / 4, 4)]).toEqual([
      0.75, 0.5, 0,
    ])
    expect(majorityBaseline(outcomes([0, 0, 0, 1], 2, Float64Array.of(1, 1, 1, 12)))).toBe(0.8)
  })
})
