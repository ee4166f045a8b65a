import type { Explanation } from '../../../src-shared/api/cxplain.ts'
import type { RowShapley } from '../../../src-shared/api/model.ts'
import { intervalBars, intervalBarsHeight } from '../../../src-shared/charts/interval-bars.ts'
import { countOf, formatCount, formatIndex, formatNumber, formatPercent } from '../../../src-shared/format.ts'
import { explainCaveat, explainerLabels, lossLabels } from '../../../src-shared/present/explanations.ts'
import { describeRowShapley } from '../../../src-shared/present/model.ts'
import { aside, charts, facts, figures, heading, section, table, text, warning, words } from '../blocks.ts'
import type { Block } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

const mostShown = 20

function ensembleFacts({ ensemble }: Explanation): [string, string][] {
  if (!ensemble) return []
  const { explainer, members, device, fidelity } = ensemble
  const agreement =
    fidelity.rankAgreement === null ? '' : `; rank agreement ${formatIndex(fidelity.rankAgreement)}`
  return [
    ['Explainer', `${explainerLabels[explainer]}, ${countOf(members, 'member')}, trained on ${device}`],
    [
      'Fidelity',
      `KL ${formatIndex(fidelity.kl)}, against ${formatIndex(fidelity.constantKl)} for the best constant answer, on ${countOf(fidelity.rows, 'held-out row')}${agreement}`,
    ],
  ]
}

function cxplain(explanation: Explanation): Block[] {
  const { model, mask, loss, targetRows, unhelpedRows, level, warnings, ensemble } = explanation
  const leading = explanation.global
    .toSorted((a, b) => b.importance.value - a.importance.value)
    .slice(0, mostShown)
  const series = {
    name: `Mean importance, with its ${formatPercent(level)} interval`,
    values: leading.map(({ importance }) => importance),
  }
  return [
    heading(ensemble ? 'CXPlain' : 'Importance measured by masking'),
    facts([
      ['Model', model],
      ['Mask and loss', `${mask}; ${lossLabels[loss]}`],
      [
        'Rows measured',
        `${formatCount(targetRows)}; in ${formatCount(unhelpedRows)} of them no feature helps`,
      ],
      ...ensembleFacts(explanation),
    ]),
    ...warnings.map(warning),
    charts({
      option: (palette) =>
        intervalBars(
          palette,
          leading.map(({ name }) => name),
          [{ ...series, color: palette.series[3] }],
          'Share of a row’s importance',
        ),
      height: intervalBarsHeight(leading.length, 1),
    }),
    ...(ensemble
      ? [aside('An interval is the uncertainty of the ensemble, not a promise to cover the true value.')]
      : []),
  ]
}

function rowShapley(shapley: RowShapley): Block[] {
  const sizes = shapley.features.map((name, index) => ({ name, size: shapley.meanAbsolute[index] }))
  return [
    heading('Shapley values for rows'),
    text(`${describeRowShapley(shapley)} They are averaged over ${countOf(shapley.rows.length, 'row')}.`),
    ...table(sizes.sort((a, b) => b.size - a.size).slice(0, mostShown), [
      words('Column', 2, ({ name }) => name),
      figures('Mean absolute value', 1, ({ size }) => formatNumber(size)),
    ]),
  ]
}

export function explanationsSection(contents: ReportContents): Block[] {
  const blocks = [
    ...(contents.explanation ? cxplain(contents.explanation) : []),
    ...(contents.rowShapley ? rowShapley(contents.rowShapley) : []),
  ]
  return blocks.length > 0 ? [section('Explanations of rows'), text(explainCaveat), ...blocks] : []
}
