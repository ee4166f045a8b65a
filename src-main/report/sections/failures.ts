import type { Selection } from '../../../src-shared/api/selection.ts'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import { lossFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import { formatEstimate, formatList } from '../../../src-shared/format.ts'
import { isMaterial } from '../../../src-shared/margin.ts'
import { testWords } from '../../../src-shared/present/final-test.ts'
import { section, warning, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

/** So many fit on the first page beside the conclusion. */
const mostChecksTold = 3

function failureOfTest({ holdout, task, learner }: Selection): string[] {
  if (!holdout) return []
  const { test, predicts, headline, pooled, margin } = holdout
  const failed = `The choice failed ${testWords[test].name}`
  if (!predicts) return [`${failed}: no model does better than guessing by more than noise.`]
  if (!headline || margin === null) return []
  const { loss } = pooled ?? headline
  const format = lossFormat(headline.metric)
  if (!isMaterial({ loss, margin })) return []
  const taken =
    holdout.learner === learner
      ? ''
      : `, with the ${learnerCatalog[holdout.learner].label.toLowerCase()} that was taken,`
  return [
    `${failed}: the kept columns${taken} lose ${formatEstimate(loss, format)} in ${metricLabel(headline.metric, task)}, where ${format(margin)} is allowed.`,
  ]
}

/** It comes first, so that no long list can push a failure off page 1. */
export function failuresSection({ selection, rechecks }: ReportContents): Part {
  const later = rechecks.filter(({ failures }) => failures.length > 0).toReversed()
  const older = later.slice(mostChecksTold).map(({ file }) => file.name)
  const failures = [
    ...(selection ? failureOfTest(selection) : []),
    ...later
      .slice(0, mostChecksTold)
      .map(
        ({ file, at, failures }) =>
          `The later check on ${file.name} (${at.slice(0, 10)}) failed. ${failures.join(' ')}`,
      ),
    ...(older.length > 0 ? [`The checks on ${formatList(older, 8)} failed too.`] : []),
  ]
  return failures.length > 0 && [section('Checks that failed'), failures.map(warning)]
}
