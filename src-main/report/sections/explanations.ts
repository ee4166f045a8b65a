import type { Explanation } from '../../../src-shared/api/cxplain.ts'
import type { RowShapley } from '../../../src-shared/api/model.ts'
import { intervalBars, intervalBarsHeight } from '../../../src-shared/charts/interval-bars.ts'
import { globalRanking } from '../../../src-shared/explained-rows.ts'
import { countOf, formatCount, formatIndex, formatNumber, formatPercent } from '../../../src-shared/format.ts'
import { describeMasking, explainCaveat, explainerLabels } from '../../../src-shared/present/explanations.ts'
import { describeRowShapley } from '../../../src-shared/present/model.ts'
import {
  aside,
  blocksOf,
  charts,
  facts,
  figures,
  heading,
  section,
  table,
  text,
  warning,
  words,
  type Part,
} from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

const mostShown = 20

function ensembleFacts({ explainer, members, device, fidelity }: NonNullable<Explanation['ensemble']>) {
  const { kl, constantKl, rows, rankAgreement } = fidelity
  const agreement = rankAgreement === null ? '' : `; rank agreement ${formatIndex(rankAgreement)}`
  return {
    Explainer: `${explainerLabels[explainer]}, ${countOf(members, 'member')}, trained on ${device}`,
    Fidelity: `KL ${formatIndex(kl)}, against ${formatIndex(constantKl)} for the best constant answer, on ${countOf(rows, 'held-out row')}${agreement}`,
  }
}

function cxplain(explanation: Explanation): Part {
  const { model, targetRows, unhelpedRows, level, warnings, ensemble } = explanation
  const leading = globalRanking(explanation).slice(0, mostShown)
  const hasIntervals = leading.some(({ share }) => typeof share === 'object')
  const names = leading.map(({ name }) => name)
  const series = {
    name: `Mean importance${hasIntervals ? `, with its ${formatPercent(level)} interval` : ''}`,
    values: leading.map(({ share }) => share),
  }
  return [
    heading(ensemble ? 'CXPlain' : 'Importance measured by masking'),
    facts({
      Model: model,
      Mask: describeMasking(explanation),
      'Rows measured': `${formatCount(targetRows)}; in ${formatCount(unhelpedRows)} of them no feature helps`,
      ...(ensemble && ensembleFacts(ensemble)),
    }),
    warnings.map(warning),
    charts({
      option: (palette) =>
        intervalBars(
          palette,
          names,
          [{ ...series, color: palette.series[3] }],
          'Share of a row’s importance',
        ),
      height: intervalBarsHeight(leading.length, 1),
    }),
    ensemble &&
      hasIntervals &&
      aside('An interval is the uncertainty of the ensemble, not a promise to cover the true value.'),
  ]
}

function rowShapley(shapley: RowShapley): Part {
  const sizes = shapley.features.map((name, index) => ({ name, size: shapley.meanAbsolute[index] }))
  return [
    heading('Shapley values for rows'),
    text(`${describeRowShapley(shapley)} They are averaged over ${countOf(shapley.rows.length, 'row')}.`),
    table(sizes.sort((a, b) => b.size - a.size).slice(0, mostShown), [
      words('Column', 2, ({ name }) => name),
      figures('Mean absolute value', 1, ({ size }) => formatNumber(size)),
    ]),
  ]
}

export function explanationsSection({ explanation, rowShapley: shapley }: ReportContents): Part {
  const blocks = blocksOf([explanation && cxplain(explanation), shapley && rowShapley(shapley)])
  return blocks.length > 0 && [section('Explanations of rows'), text(explainCaveat), blocks]
}
