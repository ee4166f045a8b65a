import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { extractText } from 'unpdf'
import { describe, expect, test } from 'vitest'
import { createRandom, randomNormal } from '../../src-main/compute/random.ts'
import { mean, range, sampleVariance, sum } from '../../src-main/compute/statistics.ts'
import { score, scoreRows } from '../../src-main/evaluation/scores.ts'
import { learnerNamed } from '../../src-main/learners/learners.ts'
import { lossAt } from '../../src-main/learners/smooth/objective.ts'
import { diagnose, guessFrom, kindOf, rowLosses } from '../../src-main/targets/kinds.ts'
import { winnow } from '../support/cli.ts'
import { createRun } from '../support/run.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { build, tableOf } from '../support/tables.ts'
import { expectCoefficients } from '../support/unpenalised.ts'
import { createWorkbench } from '../support/workbench.ts'

const followUp = { target: 'time', event: 'event' }

const rowsOf = (times: number[], events: number[], horizon: number, weights: number[] | null = null) => ({
  rows: times.length,
  weights: weights && Float64Array.from(weights),
  target: {
    task: 'survival' as const,
    classes: null,
    values: Float64Array.from(times),
    extras: { event: Float64Array.from(events) },
    constants: { horizon },
  },
})

/** The cumulative hazard is time × exp(0.8 a + 0.5 b). Censoring follows `idle`. */
function simulated(seed: number, rows = 500) {
  const random = createRandom(seed)
  const [a, b, idle] = range(3).map(() => range(rows).map(() => randomNormal(random)))
  const wait = (logRate: number) => -Math.log(1 - random()) / Math.exp(logRate)
  const ends = range(rows).map((row) => [wait(0.8 * a[row] + 0.5 * b[row]), wait(idle[row] - 1)])
  const time = ends.map((both) => Math.min(...both))
  return { a, b, idle, time, event: ends.map(([failure, censoring]) => Number(failure < censoring)) }
}

describe('on 60 rows with six times', () => {
  const rows = range(60)
  const dose = rows.map((row) => (7 * row) % 11)
  const sex = rows.map((row) => Number(row % 3 === 0))
  const time = rows.map((row) => 1 + ((((5 * row) % 7) + ((10 - dose[row]) >> 1) + 2 * sex[row]) >> 1))
  const event = rows.map((row) => Number(row % 4 !== 1))
  const weights = rows.map((row) => 1 + (row % 5))
  const hazards = Float64Array.from(dose, (own) => Math.exp(0.2 * own))

  test('the linear learner has the coefficients of statsmodels’ PHReg with Efron’s ties', () =>
    expectCoefficients(csvFile({ dose, sex, time, event }), followUp, { dose: 0.19721032, sex: -0.68112022 }))

  test('the fitting loss has the gradient that it gives, and starts from the guess', () => {
    const data = rowsOf(time, event, 3, weights)
    const scaled = Float64Array.from(weights, (weight) => weight / mean(weights))
    const training = kindOf(data.target).training(data.target, Int32Array.from(rows), scaled)
    const scores = hazards.map(Math.log)
    const [slopes] = lossAt(training, [scores.slice()]).slopes
    for (const row of rows) {
      const [below, above] = [-1e-4, 1e-4].map(
        (move) => lossAt(training, [scores.with(row, scores[row] + move)]).loss,
      )
      expect(slopes[row]).toBeCloseTo((above - below) / 2e-4, 6)
    }
    expect(Math.exp(training.centre)).toBeCloseTo(guessFrom(data)[0], 10)
    const deviances = rowLosses(data, new Float64Array(60).fill(1)).map((loss, row) => loss * scaled[row])
    expect(2 * lossAt(training, [new Float64Array(60)]).loss).toBeCloseTo(sum(deviances), 8)
  })

  test('C is that of counting every pair, with ties and weights', () => {
    let [agreeing, pairs] = [0, 0]
    for (const first of rows.filter((row) => event[row]))
      for (const later of rows.filter(
        (row) => time[row] > time[first] || (time[row] === time[first] && !event[row]),
      )) {
        pairs += weights[first] * weights[later]
        agreeing += (weights[first] * weights[later] * (1 + Math.sign(hazards[first] - hazards[later]))) / 2
      }
    expect(score('concordance', rowsOf(time, event, 3, weights), hazards)).toBeCloseTo(agreeing / pairs, 12)
  })

  test('the Kaplan–Meier curve is that of statsmodels’ SurvfuncRight', () => {
    const { kaplanMeier, calibration } = diagnose(
      rowsOf(time, event, 3),
      new Float64Array(60).fill(Math.LN2),
      0.5,
    )
    const expected = [1, 0.95, 0.79732143, 0.67857143, 0.46530612, 0.15510204, 0.06204082]
    expect(kaplanMeier?.groups.map(({ name }) => name)).toEqual(['All rows'])
    expected.forEach((share, at) => expect(kaplanMeier?.groups[0].points[at].surviving).toBeCloseTo(share, 7))
    expect(calibration).toEqual([
      { predicted: expect.closeTo(0.5), observed: expect.closeTo(1 - expected[3], 7), rows: 60 },
    ])
  })
})

test('the deviance and the Brier score of four rows are those worked out by hand', () => {
  const data = rowsOf([1, 2, 3, 4], [1, 0, 1, 0], 3.5)
  // The first event falls among hazards of 4 + 2 + 1 + 1, and the second among 1 + 1.
  const hazards = Float64Array.of(4, 2, 1, 1)
  expect(sum(rowLosses(data, hazards))).toBeCloseTo(-2 * Math.log((4 / 8) * (1 / 2)), 12)
  expect(score('deviance-explained', data, hazards)).toBeCloseTo(1 - Math.log(4) / Math.log(8), 12)
  // One of three is censored at 2, so the later rows count for 3/2.
  const errors = [Math.exp(-4) ** 2, 0, 1.5 * Math.exp(-1) ** 2, 1.5 * (1 - Math.exp(-1)) ** 2]
  expect(score('brier', data, hazards)).toBeCloseTo(mean(errors), 12)
})

test.each(['concordance', 'deviance-explained'] as const)(
  'the standard error of %s is its spread over samples',
  (metric) => {
    const scores = range(200).map((seed) => {
      const { a, time, event } = simulated(seed, 200)
      return scoreRows(
        metric,
        rowsOf(time, event, 0.5),
        Float64Array.from(a, (own) => Math.exp(0.8 * own)),
      )
    })
    const foretold = mean(scores.map(({ byRow }) => sampleVariance(byRow) / 200))
    const ratio = Math.sqrt(foretold / sampleVariance(scores.map(({ value }) => value)))
    expect(ratio).toBeGreaterThan(0.85)
    expect(ratio).toBeLessThan(1.2)
  },
)

test.each(['linear', 'additive', 'boosted', 'auto'] as const)(
  '%s predicts the cumulative hazard by the horizon',
  async (name) => {
    const columns = simulated(1, 800)
    const data = build(await tableOf(columns), { ...followUp, horizon: 0.7 }).dataset
    const run = createRun()
    const hazards = await (await learnerNamed(name).fit(data, [0, 1, 2], 0, run)).predictDataset(data, run)
    const errors = hazards.map(
      (own, row) => Math.log(own / 0.7) - 0.8 * columns.a[row] - 0.5 * columns.b[row],
    )
    expect(Math.abs(mean(errors))).toBeLessThan(0.1)
    expect(mean(errors.map(Math.abs))).toBeLessThan(name === 'boosted' ? 0.35 : 0.15)
  },
)

test('survival goes from the ranking to a later check', async () => {
  const { call } = createWorkbench()
  const out = (name: string) => join(scratchFolder(), name)
  const readCsv = (path: string) =>
    Papa.parse(readFileSync(path, 'utf8').trim(), { header: true, dynamicTyping: true }).data
  const setup = { ...followUp, learner: 'linear', horizon: 0.5 } as const
  await call('project.create', { from: { file: csvFile(simulated(1)) }, setup })
  const { features } = await call('importance.compute', {})
  expect(features.filter(({ verdict }) => verdict === 'needed').map(({ name }) => name)).toEqual(['a', 'b'])

  await call('selection.start', {})
  await call('selection.run', { until: 'recommendation' })
  const { holdout } = await call('selection.finish', {})
  expect(holdout.kept).toEqual(['a', 'b'])
  expect(holdout.metrics.map(({ metric }) => metric)).toEqual(['deviance-explained', 'concordance', 'brier'])
  const events = holdout.diagnostics.kept.kaplanMeier.groups.map((group) => group.events)
  expect(events[2]).toBeGreaterThan(events[0])

  const later = csvFile(simulated(2))
  const { scores, selection } = await call('recheck.compute', { path: later })
  expect(scores[1].kept.value).toBeCloseTo(0.73, 1)
  expect(selection?.kept).toEqual(['a', 'b'])
  const withoutEvent = Object.fromEntries(Object.entries(simulated(2)).filter(([name]) => name !== 'event'))
  await expect(call('recheck.compute', { path: csvFile(withoutEvent) })).rejects.toThrow('lacks "event"')

  await call('selection.finish', { columns: ['a'] })
  const { dropped } = await call('reasons.list', { of: 'choice' })
  const { firstOrder } = features[1]
  expect(dropped.find(({ column }) => column === 'b').alone / firstOrder.value).toBeCloseTo(1, 0)

  const [pdf, reduced, predicted] = ['report.pdf', 'reduced.csv', 'predicted.csv'].map(out)
  await call('report.pdf', { path: pdf })
  expect((await extractText(new Uint8Array(readFileSync(pdf)), { mergePages: true })).text).toContain(
    'Kaplan–Meier curves',
  )
  await call('report.csv', { path: reduced, table: 'reduced' })
  expect(Object.keys(readCsv(reduced)[0])).toEqual(['a', 'time', 'event'])
  await call('model.predictFile', { file: later, out: predicted })
  const [first] = readCsv(predicted)
  expect(first['chance of the event by then']).toBeCloseTo(
    1 - Math.exp(-first['predicted cumulative hazard by time 0.5']),
  )

  const { global } = await call('cxplain.compute', { method: 'granger', trainRows: 200 })
  const shares = Object.fromEntries(global.map(({ name, importance }) => [name, importance.value]))
  expect(shares.a).toBeGreaterThan(shares.b)
  expect(shares.b).toBeGreaterThan(2 * shares.idle)
})

test('the command line asks about a follow-up, and takes either answer', async () => {
  const rank = ['rank', csvFile(simulated(1, 150)), '--learner', 'linear', '--shapley', 'off', '--json']
  const [asked, yes, no] = await Promise.all([
    winnow([...rank, '--target', 'event']),
    winnow([...rank, '--target', 'time', '--event', 'event']),
    winnow([...rank, '--target', 'event', '--task', 'classification']),
  ])
  expect(asked.status).toBe(2)
  expect(asked.stderr).toContain('use --target "time" --event "event". If not, use --task classification.')
  expect([yes, no].map(({ json }) => [json.task, json.features.length])).toEqual([
    ['survival', 3],
    ['classification', 4],
  ])
})
