// A monotone constraint reaches the fits as a mark on the dataset's features, which the smooth and the boosted fit obey.
import { constrainedLearners, learnerCatalog } from '../../src-shared/catalog/learners.ts'
import { badSetup } from '../../src-shared/errors.ts'
import { formatList } from '../../src-shared/format.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { remembered } from '../compute/remembered.ts'
import { columnsOfTarget, type Dataset, type Feature } from '../table/dataset.ts'
import { quoted } from '../table/wording.ts'
import { identityOf, type CrossFitRequest, type Learner } from './learner.ts'

type Constraints = Pick<Setup, 'target' | 'monotone'>

const signs = { up: 1, down: -1 } as const

/** The same dataset each time, since workers keep what they have worked out by it. */
const marked = remembered((monotone: Setup['monotone']) =>
  remembered((data: Dataset): Dataset => {
    const signOf = new Map(monotone.map(({ column, direction }) => [column, signs[direction]]))
    const features = data.features.map((feature) => ({ ...feature, direction: signOf.get(feature.column) }))
    // The month and the weekday come round again, so a date that has a direction acts through its day alone.
    const isCyclic = ({ direction, datePart }: Feature) => direction && datePart && datePart !== 'days'
    const variables = data.variables.map((variable) => ({
      ...variable,
      features: variable.features.filter((feature) => !isCyclic(features[feature])),
    }))
    return { ...data, features, variables }
  }),
)

/** A direction is a claim about the target. It says nothing where a learner predicts a protected column or a model. */
export function withDirections(data: Dataset, { target, monotone }: Constraints): Dataset {
  const [first] = data.target.parts ?? [data.target]
  return monotone.length > 0 && first.name === target ? marked(monotone)(data) : data
}

/** The same learner, whose predictions never move against the directions. */
export function constrained(learner: Learner, constraints: Constraints): Learner {
  if (constraints.monotone.length === 0) return learner
  const { name, version, settings, weigh } = learner
  const { target, monotone } = constraints
  const directed = <Request extends CrossFitRequest>(request: Request): Request => ({
    ...request,
    data: withDirections(request.data, constraints),
  })
  return {
    ...learner,
    ...identityOf(name, version, { ...settings, target, monotone }),
    ...(weigh && { weigh: (requests, run) => weigh(requests.map(directed), run) }),
    closedForm: (data) => learner.closedForm?.(withDirections(data, constraints)) ?? null,
    predictOutOfFold: (request, ...rest) => learner.predictOutOfFold(directed(request), ...rest),
    fit: (data, ...rest) => learner.fit(withDirections(data, constraints), ...rest),
  }
}

/** Throws where a direction has no meaning, or the learner cannot keep to it. */
export function checkDirections(
  { features, target }: Dataset,
  { learner, monotone, time }: Setup,
): undefined {
  if (monotone.length === 0) return
  const columns = monotone.map(({ column }) => column)
  const refusal = (column: string, reason: string) =>
    badSetup(`${quoted(column)} cannot have a direction: ${reason}.`)
  for (const [place, column] of columns.entries()) {
    if (columns.indexOf(column) < place) throw badSetup(`${quoted(column)} has two directions. Give it one.`)
    if (columnsOfTarget(target).includes(column)) throw refusal(column, 'it belongs to the target')
    if (column === time) throw refusal(column, 'it is the time, along which no trend is fitted')
    if (features.some((feature) => feature.column === column && feature.levels))
      throw refusal(column, 'it holds categories, which have no order')
  }
  const unordered = (target.parts ?? [target]).find(
    ({ task, classes }) => task === 'classification' && classes?.length !== 2,
  )
  if (unordered)
    throw refusal(
      columns[0],
      `the classes of ${quoted(unordered.name)} have no order. Predict them as ordered grades, or merge them into two`,
    )
  if (!learnerCatalog[learner].takesDirections)
    throw badSetup(
      `"${learnerCatalog[learner].label}" cannot keep to the direction of ${quoted(columns[0])}. Take the direction away, or first choose a learner that can: ${formatList(constrainedLearners)}.`,
    )
}
