import type { Holdout, Selection } from '../../../src-shared/api/selection.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import { keptColumns, reportedBranch, sameColumns } from '../../../src-shared/choice.ts'
import {
  countOf,
  formatEstimate,
  formatList,
  formatPercent,
  formatTimes,
} from '../../../src-shared/format.ts'
import { withoutRemedies } from '../../../src-shared/message.ts'
import { warnOfStretches } from '../../../src-shared/present/doubts.ts'
import { describeMovedPath, testWords } from '../../../src-shared/present/final-test.ts'
import { describeProtection } from '../../../src-shared/present/protection.ts'
import { describeEarlier } from '../../../src-shared/present/saved.ts'
import { survivalHint, survivalTable } from '../../../src-shared/present/selection-stop.ts'
import { aside, heading, textTable, facts, lead, section, warning, type Block, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

const mostDroppedNamed = 40

function testScores(
  { task }: Selection,
  { headline: compared, rule, rows, folds, pooled, learner }: Holdout,
) {
  if (!compared) return {}
  const label = metricLabel(compared.metric, task)
  const format = metricFormat(compared.metric)
  const tested = folds
    ? `${countOf(rows, 'row')} in ${countOf(folds.length, 'outer fold')} of nested validation`
    : countOf(rows, 'sealed row')
  return {
    [`${label}, all columns`]: formatEstimate(compared.all, format),
    [`${label}, kept columns`]: formatEstimate(compared.kept, format),
    'Loss, paired': formatEstimate(compared.loss, format),
    'Loss, nested validation':
      pooled && `${formatEstimate(pooled.nestedLoss, format)}, on ${countOf(pooled.nestedRows, 'other row')}`,
    'Loss, pooled': pooled && formatEstimate(pooled.loss, format),
    'Without any column': format(compared.baseline),
    'Measured on': `${tested}, with ${formatPercent(rule.level)} intervals. Learner: ${learnerCatalog[learner].label.toLowerCase()}.`,
  }
}

function survivalPart(selection: Selection): Part {
  const { finalSurvival: survival } = reportedBranch(selection)
  const kept = keptColumns(selection)
  if (!survival || kept.length === selection.columns.length) return []
  return [
    heading('How firm the choice is'),
    textTable(survivalTable(survival, kept), [6, 2, 2], [0, 1]),
    aside(survivalHint),
  ]
}

/** Until there is a final test, whose warnings hold them. */
function doubtsPart({ study, selection, ranking }: ReportContents): Part {
  const stretches = selection?.stretches ?? ranking?.stretches
  const doubts = study.doubts.map(({ text }) => text)
  return [...(stretches ? [warnOfStretches(stretches, study.task)] : []), ...doubts]
    .map(withoutRemedies)
    .map(warning)
}

function choice(selection: Selection, contents: ReportContents): Part {
  const { study } = contents
  const { holdout, columns } = selection
  const kept = keptColumns(selection)
  const dropped = columns.filter((name) => !kept.includes(name))
  const { recommendation: present, pinned } = reportedBranch(selection)
  // A later tolerance could make any choice the recommended one.
  const recommendation = holdout?.recommendation ?? present
  const pinnedSince = pinned.filter((name) => dropped.includes(name))
  const isRecommended = sameColumns(kept, recommendation.kept)
  const sets = {
    [`Kept (${kept.length})`]: formatList(kept),
    [`Removed (${dropped.length})`]: formatList(dropped, mostDroppedNamed) || 'none',
    [recommendation.provisional ? 'Best stop so far' : 'Winnow recommended']:
      !isRecommended && formatList(recommendation.kept, mostDroppedNamed),
  }
  if (!holdout) {
    return [
      lead(`The exclusion is not finished: ${kept.length} of ${countOf(columns.length, 'column')} stand.`),
      doubtsPart(contents),
      facts(sets),
      warning(
        `${study.sealedRows > 0 ? 'The sealed test has not been opened' : 'Nested validation has not been run'} for this choice, so no score in this report is of these very columns on new rows.`,
      ),
      selection.timesOpened > 0 &&
        warning(`The test was opened ${formatTimes(selection.timesOpened)} for an earlier choice.`),
    ]
  }
  return [
    lead(holdout.text),
    holdout.warnings.map(withoutRemedies).map(warning),
    facts({ ...sets, ...testScores(selection, holdout) }),
    [holdout.revised, describeMovedPath(selection)].map((sentence) => sentence && warning(sentence)),
    recommendation.verdict === 'inconclusive' &&
      warning(
        `${isRecommended ? '' : 'The recommendation, which is not this choice: '}${recommendation.text}`,
      ),
    pinnedSince.length > 0 &&
      warning(
        `Pinned after ${testWords[holdout.test].name}, and not part of this choice: ${formatList(pinnedSince)}.`,
      ),
    describeProtection(holdout).map(({ text, isWarning }) => isWarning && warning(text)),
    survivalPart(selection),
  ]
}

function withoutChoice({ ranking, timesOpened, study }: ReportContents): Block {
  const needed = ranking?.features.filter(({ verdict }) => verdict === 'needed').map(({ name }) => name) ?? []
  const found = needed.length > 0 ? ` The indices show that the model needs ${formatList(needed, 12)}.` : ''
  const test =
    timesOpened > 0 ? `was opened ${formatTimes(timesOpened)} under earlier ones` : 'has not been used'
  return lead(
    `No columns have been removed under the present settings, and ${study.sealedRows > 0 ? 'the sealed test' : 'the test'} ${test}.${found}`,
  )
}

export function conclusionSection(contents: ReportContents): Part {
  const { selection, outdated, earlier } = contents
  return [
    section('Conclusion'),
    selection ? choice(selection, contents) : [withoutChoice(contents), doubtsPart(contents)],
    selection?.refusal && warning(`${selection.refusal} The exclusion is given in its own metric.`),
    earlier.length > 0 && warning(describeEarlier(...earlier)),
    outdated.length > 0 &&
      warning(
        `Left out, because the data or settings changed after they were computed: ${formatList(outdated)}.`,
      ),
  ]
}
