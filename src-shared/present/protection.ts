import type { Proxy } from '../api/importance.ts'
import type { Holdout } from '../api/selection.ts'
import { metricCatalog } from '../catalog/metrics.ts'
import { countOf, formatIndex, formatList } from '../format.ts'
import type { ProxyFacts } from '../importance-facts.ts'
import type { MetricName } from '../setup.ts'

function figure(metric: MetricName, score: number): string {
  const { label, chance } = metricCatalog[metric]
  return `an ${label} of ${formatIndex(score)} (${chance} is chance)`
}

function describeProxy({ column, metric, overall, group, through, isClear }: ProxyFacts): string {
  const chiefly = through.length > 0 ? `, chiefly through ${formatList(through)}` : ''
  if (group)
    return `The kept columns still predict ${column}: they pick out its group ${group.name} with ${figure('auc', group.auc)}${chiefly}. Over all its groups they reach ${figure(metric, overall)}.`
  return isClear
    ? `The kept columns still predict ${column}, with ${figure(metric, overall)}${chiefly}.`
    : `The kept columns do not clearly predict ${column}: they reach ${figure(metric, overall)}.`
}

export function presentProxy(facts: ProxyFacts): Proxy {
  const { overall, uncheckedGroups, ...proxy } = facts
  const unchecked =
    uncheckedGroups > 0 ? ` Too rare to be checked alone: ${countOf(uncheckedGroups, 'group')}.` : ''
  return {
    ...proxy,
    // A mean over the groups would hide one that is given away.
    score: proxy.group && proxy.metric === 'auc' ? proxy.group.auc : overall,
    sentence: describeProxy(facts) + unchecked,
  }
}

export const describeProtectedInputs = (model: string, columns: string[]): string =>
  `Your model ${model} reads the protected ${columns.length === 1 ? 'column' : 'columns'} ${formatList(columns)}.`

/** All that is known of the protected columns, each of which has its `subgroups` whether or not it could be checked. */
export function describeProtection({
  models,
  proxies,
  subgroups,
}: Holdout): { text: string; isWarning: boolean }[] {
  const readers = models.filter(({ protectedInputs }) => protectedInputs.length > 0)
  return [
    ...readers.map(({ name, protectedInputs }) => ({
      text: describeProtectedInputs(name, protectedInputs),
      isWarning: true,
    })),
    ...subgroups.map(({ column }) => {
      const proxy = proxies.find((one) => one.column === column)
      if (proxy) return { text: proxy.sentence, isWarning: proxy.isClear || proxy.through.length > 0 }
      return {
        text: `Whether the kept columns give away ${column} could not be checked: too few rows have it, or too few differ in it.`,
        isWarning: true,
      }
    }),
  ]
}
