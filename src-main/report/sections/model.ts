import type { ModelUse, WrappedModel } from '../../../src-shared/api/model.ts'
import { countOf, formatEstimate, formatIndex } from '../../../src-shared/format.ts'
import { estimatorLabels, learnerLabels } from '../../../src-shared/labels.ts'
import {
  aside,
  facts,
  figures,
  heading,
  list,
  section,
  table,
  text,
  warning,
  words,
  type Block,
} from '../blocks.ts'
import type { Findings } from '../findings.ts'

function wrappedModel({
  name,
  summary,
  sha256,
  command,
  inSample,
  score,
  notes,
  stale,
}: WrappedModel): Block[] {
  const rows: [string, string][] = [['Model', `${name}: ${summary}`]]
  if (sha256) rows.push(['SHA-256', sha256])
  if (command) rows.push(['Command', JSON.stringify(command)])
  if (score && !stale) {
    const label = score.metric === 'r2' ? 'R²' : 'Accuracy'
    const guessing = `always guessing scores ${formatIndex(score.baseline)}`
    rows.push([label, `${formatIndex(score.value)} on ${countOf(score.rows, 'working row')}; ${guessing}`])
  }
  return [
    heading('The wrapped model'),
    facts(rows),
    ...(inSample
      ? [warning('This model may have been trained on these rows, so its scores are in-sample.')]
      : []),
    ...(score?.warnings ?? []).map(warning),
    ...list(notes),
  ]
}

const modelUse = (use: ModelUse): Block[] => [
  heading('Does this model use the column?'),
  text(
    `The indices take the predictions of ${use.model} as the target; ${use.learner} reproduces ${formatIndex(use.explained)} of their variance. The two losses are against the real target, without refitting. None of them says whether another model could do without the column.`,
  ),
  ...table(
    use.features.toSorted((a, b) => b.shuffled.value - a.shuffled.value),
    [
      words('Column', 3, ({ name }) => name),
      figures('Sobol total', 3.4, ({ total }) => formatEstimate(total)),
      figures('Shapley effect', 3.4, ({ shapley }) => shapley && formatEstimate(shapley)),
      figures('Loss if masked', 3.4, ({ masked }) => formatEstimate(masked)),
      figures('Loss if shuffled', 3.4, ({ shuffled }) => formatEstimate(shuffled)),
    ],
  ),
  ...use.notes.map(aside),
]

export const modelSection = ({ setup, wrapped, modelUse: use }: Findings): Block[] => [
  section('Model'),
  facts([
    ['Learner', `${learnerLabels[setup.learner]}, fitted afresh for each set of columns`],
    ['Indices estimated by', estimatorLabels[setup.estimator]],
    [
      'Validation',
      `${setup.folds} folds of the working rows${setup.time ? ', each trained on earlier rows only' : ''}`,
    ],
  ]),
  ...(wrapped ? wrappedModel(wrapped) : []),
  ...(use ? modelUse(use) : []),
]
