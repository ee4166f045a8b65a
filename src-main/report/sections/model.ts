import type { ModelUse, WrappedModel } from '../../../src-shared/api/model.ts'
import { estimatorCatalog } from '../../../src-shared/catalog/estimators.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { byUse } from '../../../src-shared/charts/model-use.ts'
import { joinWords } from '../../../src-shared/command-words.ts'
import { formatEstimate, formatIndex } from '../../../src-shared/format.ts'
import { withoutRemedies } from '../../../src-shared/message.ts'
import {
  describeBlend,
  describeLearnerScores,
  learnerScoresTable,
} from '../../../src-shared/present/learner-scores.ts'
import { describeScore, modelUseColumns } from '../../../src-shared/present/model.ts'
import { hasTime } from '../../../src-shared/setup.ts'
import {
  describeDirections,
  describeMonotoneCost,
  monotoneCostTable,
} from '../../../src-shared/present/monotone.ts'
import {
  aside,
  facts,
  figures,
  heading,
  list,
  section,
  table,
  text,
  textTable,
  warning,
  words,
} from '../blocks.ts'
import type { Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

function wrappedModel({ name, summary, sha256, command, inSample, score, notes, stale }: WrappedModel): Part {
  const current = stale ? null : score
  return [
    heading('The wrapped model'),
    facts({
      Model: `${name}: ${summary}`,
      'SHA-256': sha256,
      Command: command && `${joinWords(command.words)}, run in ${command.folder}`,
      Score: current && describeScore(current, inSample),
    }),
    inSample && warning('This model may have been trained on these rows, so its scores are in-sample.'),
    current?.warnings.map(warning),
    list(notes.map(withoutRemedies)),
  ]
}

const modelUse = (use: ModelUse): Part => [
  heading('What the model uses'),
  list(modelUseColumns.map(({ title, question }) => `${title}: ${question}`)),
  text(
    `The indices come from imitating ${use.model} with the learner "${use.learner}", which reproduces ${formatIndex(use.explained)} of its predictions' variance.`,
  ),
  table(byUse(use.features), [
    words('Column', 3, ({ name }) => name),
    ...modelUseColumns.map(({ key, title }) =>
      figures<ModelUse['features'][number]>(title, 3.4, (row) => row[key] && formatEstimate(row[key])),
    ),
  ]),
  use.notes.map(aside),
]

export const modelSection = ({
  setup,
  wrapped,
  modelUse: use,
  learnerScores,
  monotoneCost,
  study,
  selection,
}: ReportContents): Part => [
  section('Model'),
  facts({
    Learner: `${learnerCatalog[setup.learner].label}, fitted afresh for each set of columns`,
    'Indices estimated by': estimatorCatalog[setup.estimator].label,
    Validation: `${setup.folds} folds of the working rows${hasTime(setup) ? ', each trained on earlier rows only' : ''}`,
  }),
  selection?.holdout?.blend && text(describeBlend(selection.holdout.blend)),
  monotoneCost && [
    heading('What the directions cost'),
    text(`${describeDirections(monotoneCost.directions, study)} ${describeMonotoneCost(monotoneCost)}`),
    textTable(monotoneCostTable(monotoneCost), [2.6, 3.4, 3.4, 3.4]),
  ],
  learnerScores && [
    heading('The learners side by side'),
    text(describeLearnerScores(learnerScores)),
    textTable(learnerScoresTable(learnerScores), [2.6, 3.4, 3.4, 3.4, 1.6]),
  ],
  wrapped && wrappedModel(wrapped),
  use && modelUse(use),
]
