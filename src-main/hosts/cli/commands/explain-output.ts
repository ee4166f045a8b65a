import { once } from 'node:events'
import type { ExplainedRow, Explanation, Layout } from '../../../../src-shared/api/cxplain.ts'
import { describeBar } from '../../../../src-shared/charts/interval-bars.ts'
import {
  describePrediction,
  describeTargets,
  explainCaveat,
  explainerLabels,
} from '../../../../src-shared/present/explanations.ts'
import {
  featureNames,
  featureNoun,
  globalRanking,
  largest,
  shareAt,
} from '../../../../src-shared/explained-rows.ts'
import { formatChange, formatCount, formatIndex, formatPercent } from '../../../../src-shared/format.ts'
import { range } from '../../../compute/statistics.ts'
import { blockPlaces } from '../../../cxplain/pictures.ts'
import { formatTable, printResult } from '../output.ts'

type Pages = AsyncIterable<ExplainedRow[]>

const mostGlobalLines = 20
const mostRowLines = 10

/** An image's features are its pixels, which share their block's figures evenly. */
function printedFeatures(layout: Layout): { features: string[]; spread(values: number[]): number[] } {
  if (layout.kind !== 'image')
    return {
      features: layout.kind === 'table' ? layout.features : [layout.column],
      spread: (values) => values,
    }
  const { shape, block, columns } = layout
  const isFolder = columns.length === 1
  const features = isFolder
    ? range(shape.width * shape.height).map(
        (pixel) => `y${Math.floor(pixel / shape.width)} x${pixel % shape.width}`,
      )
    : columns
  const blocks = blockPlaces(isFolder ? { ...shape, channels: 1 } : shape, block)
  function spread(values: number[]): number[] {
    const pixels = Array<number>(features.length)
    blocks.forEach((places, index) => {
      const share = Number((values[index] / places.length).toPrecision(8))
      for (const place of places) pixels[place] = share
    })
    return pixels
  }
  return { features, spread }
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain')
}

/** Row by row, since the pixels of a few hundred images are more than one string can hold. */
export async function printJson(
  explanation: Explanation & { earlier?: boolean },
  pages: Pages,
): Promise<void> {
  const { layout, ensemble, settings, model, mask, loss, level, targetRows, unhelpedRows, global, warnings } =
    explanation
  const { features, spread } = printedFeatures(layout)
  const head = {
    features,
    method: settings.method,
    model,
    mask,
    loss,
    against: explanation.against,
    joint: explanation.joint,
    level,
    explainer: ensemble?.explainer,
    members: ensemble?.members,
    backend: ensemble?.backend ?? 'cpu',
    device: ensemble?.device,
    fidelity: ensemble?.fidelity,
    targetRows,
    unhelpedRows,
    global,
    warnings,
    earlier: explanation.earlier ?? false,
  }
  const opening = `${JSON.stringify(head).slice(0, -1)},"rows":[`
  let started = false
  for await (const page of pages) {
    for (const { row, value, low, high, unreliable, words, measured, predicted } of page) {
      const printed = {
        row,
        words: words ?? undefined,
        predicted: predicted ?? undefined,
        value: spread(value),
        ...(low && high && { low: spread(low), high: spread(high), unreliable }),
        ...(measured && ensemble && { omega: spread(measured.omega) }),
        ...(measured && { change: spread(measured.change), helped: measured.helped }),
      }
      await write(`${started ? ',' : opening}${JSON.stringify(printed)}`)
      started = true
    }
  }
  await write(`${started ? '' : opening}]}\n`)
}

function describeRun(explanation: Explanation): string {
  const { ensemble, targetRows, unhelpedRows, level } = explanation
  const lines = [
    describeTargets(explanation),
    `Ω was measured on ${formatCount(targetRows)} rows; in ${formatCount(unhelpedRows)} (${formatPercent(unhelpedRows / targetRows)}) no feature helps. Intervals: ${formatPercent(level)}.`,
  ]
  if (!ensemble) return lines.join('\n')
  const { rows, kl, constantKl, rankAgreement, constantRankAgreement } = ensemble.fidelity
  const figure = (value: number | null) => describeBar(value ?? undefined)
  return [
    ...lines,
    `Explainer: ${ensemble.members} × ${explainerLabels[ensemble.explainer]}, trained on ${ensemble.device}.`,
    `Fidelity on ${formatCount(rows)} held-out rows: KL ${figure(kl)} (a constant answer: ${figure(constantKl)}); rank agreement with Ω ${figure(rankAgreement)} (${figure(constantRankAgreement)}).`,
  ].join('\n')
}

function describeRow(explanation: Explanation, row: ExplainedRow): string {
  const names = featureNames(explanation, row)
  const { measured } = row
  const both = explanation.ensemble && measured
  const marks = [
    row.unreliable && 'not to be relied on',
    measured?.helped === false && 'no feature helps',
    names.length > mostRowLines && `the leading ${mostRowLines} of ${formatCount(names.length)}`,
  ].filter(Boolean)
  const table = formatTable(
    [
      `Row ${row.row}${marks.length > 0 ? ` (${marks.join('; ')})` : ''}`,
      ...(explanation.ensemble ? ['Importance'] : []),
      ...(measured ? ['Ω', `Adds to ${explanation.changeIn}`] : []),
    ],
    largest(row.value, mostRowLines).map((feature) => [
      names[feature],
      describeBar(shareAt(row, feature)),
      ...(both ? [formatIndex(measured.omega[feature])] : []),
      ...(measured ? [formatChange(measured.change[feature])] : []),
    ]),
  )
  return row.predicted ? `${table}\n${describePrediction(explanation, row.predicted)}` : table
}

/** Without `pages`, the summary alone. */
export async function printReadable(explanation: Explanation, pages: Pages | null): Promise<void> {
  const ranking = globalRanking(explanation)
  const cut = ranking.length > mostGlobalLines ? ` (the leading ${mostGlobalLines})` : ''
  const parts = [
    describeRun(explanation),
    formatTable(
      [`${featureNoun(explanation.layout)}${cut}`, 'Mean importance'],
      ranking.slice(0, mostGlobalLines).map(({ name, share }) => [name, describeBar(share)]),
    ),
  ]
  for await (const page of pages ?? []) parts.push(...page.map((row) => describeRow(explanation, row)))
  parts.push(pages ? explainCaveat : `${explainCaveat} For single rows, add --rows 0-9.`)
  printResult({}, null, () => parts.join('\n\n'))
}
