import type { ExplainerName, Explanation } from '../../src-shared/api/cxplain.ts'
import { badSetup } from '../../src-shared/errors.ts'
import { countOf, formatIndex, formatPercent } from '../../src-shared/format.ts'
import { createRandom, deriveSeed, shuffle } from '../compute/random.ts'
import type { Run } from '../compute/run.ts'
import { mean, range } from '../compute/statistics.ts'
import { takeRows, type Dataset } from '../table/dataset.ts'
import { splitHoldout } from '../table/splits.ts'
import { summarise, votesOn, type Explainer } from './attribution.ts'
import { checkFidelity, type Truth } from './fidelity.ts'
import { GlobalTally, leading } from './global.ts'
import { withMixedRows } from './lesson.ts'
import type { Subject } from './subjects.ts'
import { jointStages, measuredFrom, measureEffects, type Ablation } from './targets.ts'
import { trainExplainer } from './training.ts'

export interface ExplainRequest {
  subject: Subject
  ablation: Ablation
  /** The labelled rows that may be used. */
  data: Dataset
  /** Null for Ω alone. */
  ensemble: { explainer: ExplainerName; members: number } | null
  mostRows: number | null
  level: number
  seed: number
}

export type ExplainResult = Pick<
  Explanation,
  'targetRows' | 'unhelpedRows' | 'global' | 'ensemble' | 'warnings'
> & {
  explainer: Explainer | null
  examples: Example[]
}

/** A row of the table whose targets are known. `place` is its row in the dataset. */
export type Example = { place: number; row: number; weight: number } & ReturnType<typeof measuredFrom>

const usualRows = { granger: 1000, mlp: 5000, sequence: 5000, unet: 2000 }
const fewestUsualRows = 500
const valuesForTheModel = 4e9
const fewestTrainingRows = 10
const mostTimesMixed = 10
const heldOutShare = 0.15
const soundMembers = 20
const resamples = 200

export async function explainModel(request: ExplainRequest, run: Run): Promise<ExplainResult> {
  const { examples, unpredicted } = await measureExamples(request, run)
  const unhelpedRows = examples.filter(({ helped }) => !helped).length
  const { global, warnings, ...trained } = request.ensemble
    ? await learnToExplain(request, request.ensemble, examples, run)
    : { global: meanOmega(request, examples), ensemble: null, explainer: null, warnings: [] as string[] }
  if (unpredicted > 0)
    warnings.push(`The model gave no number for ${countOf(unpredicted, 'row')}, which had to be left out.`)
  if (unhelpedRows > examples.length / 2) {
    const advice =
      request.ablation.loss === 'cross-entropy'
        ? 'If the model is very sure, try the log-odds loss.'
        : 'Try another mask, or larger groups or blocks.'
    warnings.push(
      `In ${formatPercent(unhelpedRows / examples.length)} of the rows masking no single feature raises the loss, so Ω says little. ${advice}`,
    )
  }
  return {
    ...trained,
    global: request.subject.layout.kind === 'text' ? leading(global) : global,
    targetRows: examples.length,
    unhelpedRows,
    warnings,
    examples,
  }
}

/** Fewer where each row is much work for the model, counted in the values that it is given. */
function defaultRows({ ablation: { masker, joint }, data, ensemble }: ExplainRequest): number {
  const features = mean(Array.from(data.tableRows.subarray(0, 100), (row) => masker.featureCount(row)))
  const calls = features * masker.draws * (joint ? jointStages : 1)
  const affordable = Math.floor(valuesForTheModel / (calls * masker.valuesPerRow))
  return Math.min(usualRows[ensemble?.explainer ?? 'granger'], Math.max(fewestUsualRows, affordable))
}

async function measureExamples(request: ExplainRequest, run: Run) {
  const { ablation, data, seed } = request
  const places = shuffle(range(data.rows), createRandom(deriveSeed(seed, 'rows to explain')))
    .values()
    .filter((place) => ablation.masker.featureCount(data.tableRows[place]) > 0)
    .take(request.mostRows ?? defaultRows(request))
    .toArray()
    .sort((a, b) => a - b)
  const rows = places.map((place) => data.tableRows[place])
  const effects = await measureEffects(ablation, rows, run)
  const examples = effects.flatMap((found, i): Example[] =>
    found
      ? [{ place: places[i], row: rows[i], weight: data.weights?.[places[i]] ?? 1, ...measuredFrom(found) }]
      : [],
  )
  if (examples.length < (request.ensemble ? fewestTrainingRows : 1)) {
    throw badSetup(
      `Only ${countOf(examples.length, 'row')} could be measured, and an explainer needs ${fewestTrainingRows} to learn from: use more rows, or the granger method.`,
    )
  }
  return { examples, unpredicted: rows.length - examples.length }
}

/** The interval is the Bayesian bootstrap's over the rows. */
function meanOmega({ subject, level, seed }: ExplainRequest, examples: Example[]): Explanation['global'] {
  const random = createRandom(deriveSeed(seed, 'mean omega'))
  const tally = new GlobalTally(1 + resamples)
  for (const { row, omega, weight } of examples) {
    const weights = [weight, ...range(resamples).map(() => -weight * Math.log(1 - random()))]
    tally.add(
      subject.featureNames(row),
      weights.map(() => omega),
      weights,
    )
  }
  return tally.ranking(level, true)
}

async function learnToExplain(
  request: ExplainRequest,
  choice: NonNullable<ExplainRequest['ensemble']>,
  examples: Example[],
  run: Run,
) {
  const { subject, data, level, seed } = request
  const { table, loss } = request.ablation
  const labelled = takeRows(
    { ...data, features: [] },
    examples.map(({ place }) => place),
  )
  const split = splitHoldout(labelled, heldOutShare, deriveSeed(seed, 'fidelity'))
  const [trained, heldOut] = [split.train, split.test].map((part) => Array.from(part, (i) => examples[i]))
  const encoding = subject.learnEncoding(trained.map(({ row }) => row))
  const size = Math.min(
    mostTimesMixed * trained.length,
    (request.mostRows ?? defaultRows(request)) - heldOut.length,
  )
  const lesson = await withMixedRows({ table, examples: trained }, size, request, run)
  const peaked = loss === 'cross-entropy'
  const result = await trainExplainer({ ...lesson, peaked, encoding, ...choice, seed }, run)
  const explainer = { encoding, ensemble: result.ensemble }

  const tally = new GlobalTally(choice.members)
  const exampleOf = new Map(examples.map((example) => [example.row, example]))
  const isHeldOut = new Set(heldOut.map(({ row }) => row))
  const seen: Truth[] = []
  const unseen: (Truth & { answer: number[] })[] = []
  const checked = [...trained, ...heldOut].map(({ row }) => row)
  for await (const { row, live, shares } of votesOn(explainer, table, checked, run)) {
    const { omega, weight } = exampleOf.get(row) as Example
    tally.add(
      subject.featureNames(row),
      shares,
      shares.map(() => weight),
    )
    const truth = { omega, live, weight }
    if (isHeldOut.has(row)) unseen.push({ ...truth, answer: summarise(shares, level, live).value })
    else seen.push(truth)
    run.progress({ stage: 'Checking fidelity', done: seen.length + unseen.length, total: checked.length })
  }
  const { fidelity, beatsConstant } = checkFidelity(seen, unseen)
  const warnings = []
  if (!beatsConstant) {
    warnings.push(
      `The explainer is not clearly better than one answer for every row (held-out KL ${formatIndex(fidelity.kl)} against ${formatIndex(fidelity.constantKl)}), so do not read much into a single row. Where rows have labels, the granger method needs no explainer.`,
    )
  }
  if (choice.members === 1) warnings.push('One member gives no intervals.')
  else if (choice.members < soundMembers)
    warnings.push(`With fewer than ${soundMembers} members the intervals are too narrow.`)
  const curves = [
    { name: 'Training loss', values: result.curves.training },
    { name: 'Validation loss', values: result.curves.validation },
  ]
  return {
    explainer,
    ensemble: { ...choice, backend: result.backend, device: result.device, fidelity, curves },
    global: tally.ranking(level),
    warnings,
  }
}
