import { isDeepStrictEqual } from 'node:util'
import { describeMembers } from '../../../src-shared/column-groups.ts'
import { describeRepair } from '../../../src-shared/repairs.ts'
import type { Setup } from '../../../src-shared/setup.ts'

const labels: Record<keyof Setup, string> = {
  target: 'Target',
  otherTargets: 'Other targets',
  task: 'Task',
  positiveClass: 'Positive class',
  exposure: 'Exposure column',
  order: 'Order of the grades',
  event: 'Event column',
  horizon: 'Horizon',
  ignore: 'Ignored columns',
  keep: 'Pinned columns',
  include: 'Columns used despite a check',
  protect: 'Protected columns',
  group: 'Group column',
  autoGroup: 'Group repeated rows',
  time: 'Time column',
  rowOrder: 'Row order as time',
  calendar: 'Weekday and month of the time',
  testOn: 'With time and group, test on',
  weight: 'Weight column',
  testColumn: 'Test-set column',
  columnGroups: 'Column groups',
  repairs: 'Repairs',
  limitWild: 'Limit wild targets',
  sampleRows: 'Sample of rows',
  testShare: 'Test share',
  seed: 'Seed',
  learner: 'Learner',
  monotone: 'Directions',
  estimator: 'Estimator',
  shapley: 'Shapley effects',
  budget: 'Subset budget',
  folds: 'Folds',
  level: 'Interval level',
  metric: 'Metric',
  cutoff: 'Cut-off',
  stop: 'Stop',
  tolerance: 'Tolerance',
  costs: 'Costs',
}

export const settingNames = Object.keys(labels) as (keyof Setup)[]

function valuesOf(setup: Setup, name: keyof Setup): string[] {
  if (name === 'repairs') return setup.repairs.map(describeRepair)
  if (name === 'monotone') return setup.monotone.map(({ column, direction }) => `${column} ${direction}`)
  if (name === 'costs') return setup.costs.map(({ column, cost }) => `${column} ${cost}`)
  if (name === 'columnGroups')
    return setup.columnGroups.map((group) => `${group.name} (${describeMembers(group.members, setup)})`)
  if (typeof setup[name] === 'boolean') return [setup[name] ? 'yes' : 'no']
  return [setup[name] ?? []].flat().map(String)
}

export const describeSetting = (setup: Setup, name: keyof Setup): [label: string, value: string] => [
  labels[name],
  valuesOf(setup, name).join(name === 'repairs' ? ' ' : ', ') || 'none',
]

/** A sentence for each setting that differs. */
export const describeChanges = (before: Setup, after: Setup): string[] =>
  settingNames
    .filter((name) => !isDeepStrictEqual(before[name], after[name]))
    .map((name) => `${describeSetting(after, name).join(': ').replace(/\.$/, '')}.`)
