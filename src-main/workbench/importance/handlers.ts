import type { importanceRoutes } from '../../../src-shared/api/importance.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import { describePairsMeasured, presentCost, presentRanking } from '../../../src-shared/present/importance.ts'
import { describeHazard } from '../../../src-shared/present/survival.ts'
import { remembered } from '../../compute/remembered.ts'
import { range } from '../../compute/statistics.ts'
import { namesOf } from '../../evaluation/cross-validation.ts'
import { planRanking } from '../../importance/cost.ts'
import { traceEffect } from '../../importance/effect-shape.ts'
import type { Estimator } from '../../importance/estimator.ts'
import { createEstimator } from '../../importance/estimators.ts'
import {
  measureInteractions,
  mostMappedVariables,
  strongestVariables,
} from '../../importance/interactions.ts'
import { rankColumns } from '../../importance/ranking.ts'
import type { FittedModel } from '../../learners/learner.ts'
import type { Dataset, Target } from '../../table/dataset.ts'
import { quoted, suggestion } from '../../table/wording.ts'
import { outputNamesOf } from '../../targets/parts.ts'
import type { Context, Handlers, OpenProject } from '../context.ts'
import type { Study } from '../study.ts'
import { agreeWithSelection } from './beside-selection.ts'
import { savedInteractions, savedRanking } from './documents.ts'

/** What is costly to make again, for as long as the study stands. */
const heldFor = remembered<Study, { working?: Estimator; all?: Estimator; fitted?: FittedModel }>(() => ({}))

function estimatorFor(project: OpenProject, allRows: boolean): Estimator {
  if (allRows && project.store.path && project.study().sealed.rows > 0) {
    throw badRequest(
      "A project's sealed test rows cannot be used for importance, or the final test would no longer be honest: leave allRows off.",
    )
  }
  const study = project.study()
  const rows = allRows ? 'all' : 'working'
  return (heldFor(study)[rows] ??= createEstimator(
    study[rows],
    study.setup,
    project.learner(),
    study.setup.seed,
  ))
}

function placeOf(name: string, names: readonly string[], what: string): number {
  if (names.includes(name)) return names.indexOf(name)
  throw badRequest(`${quoted(name)} is not one of the ${what}. ${suggestion(name, names)}`)
}

const variableNamed = (data: Dataset, name: string) =>
  placeOf(name, namesOf(data), 'columns that are studied')

const mostChosenVariables = 40

function variablesNamed(data: Dataset, names: string[]): number[] {
  const variables = [...new Set(names)].map((name) => variableNamed(data, name))
  if (variables.length >= 2 && variables.length <= mostChosenVariables) return variables
  throw badRequest(
    `Interactions are measured among 2 to ${mostChosenVariables} columns, not ${variables.length}: name that many, or none.`,
  )
}

async function variablesToMap({ project, run }: Context, estimator: Estimator, allRows: boolean) {
  const { length } = estimator.data.variables
  if (length <= mostMappedVariables) return range(length)
  const ranking = allRows ? null : savedRanking.get(project)
  const { features } =
    ranking && !ranking.stale && !ranking.earlier
      ? ranking
      : await rankColumns(estimator, project.learner(), run)
  return strongestVariables(features)
}

/** Which of a prediction's numbers an effect is drawn for, and what it is called. */
function tracedOutput(target: Target, asked: string | undefined) {
  const { name, classes, parts } = target
  if (parts) {
    const names = outputNamesOf(parts)
    return { output: placeOf(asked ?? names[0], names, 'targets'), outcome: asked ?? names[0] }
  }
  if (!classes) return { output: 0, outcome: describeHazard(target) ?? name }
  const output = placeOf(asked ?? classes[classes.length - 1], classes, 'classes')
  return { output, outcome: `Share of ${name} = ${classes[output]}` }
}

export const importanceHandlers: Handlers<typeof importanceRoutes> = {
  'importance.cost': ({ allRows, refitEach }, { project }) =>
    presentCost(planRanking(estimatorFor(project, allRows), { refitEach })),

  async 'importance.compute'({ allRows, refitEach }, { project, run }) {
    const estimator = estimatorFor(project, allRows)
    const result = presentRanking(await rankColumns(estimator, project.learner(), run, { refitEach }))
    if (allRows) return result
    savedRanking.save(project, result)
    return agreeWithSelection(project, result)
  },

  'importance.get'(_, { project }) {
    const saved = savedRanking.get(project)
    return !saved || saved.stale || saved.earlier ? saved : agreeWithSelection(project, saved)
  },

  async 'importance.interactions.compute'({ allRows, columns }, context) {
    const { project, run } = context
    const estimator = estimatorFor(project, allRows)
    const variables = columns
      ? variablesNamed(estimator.data, columns)
      : await variablesToMap(context, estimator, allRows)
    const note = describePairsMeasured(
      variables.length,
      estimator.data.variables.length,
      columns ? 'chosen' : 'strongest',
    )
    const result = { ...(await measureInteractions(estimator, variables, run)), note }
    if (!allRows) savedInteractions.save(project, result)
    return result
  },

  'importance.interactions.get': (_, { project }) => savedInteractions.get(project),

  async 'importance.effect'(request, { project, run }) {
    const study = project.study()
    const { working: data, setup } = study
    const { level, seed } = setup
    const variable = variableNamed(data, request.column)
    const { output, outcome } = tracedOutput(data.target, request.class)
    const held = heldFor(study)
    const fitted = held.fitted ?? (await project.learner().fit(data, range(data.variables.length), seed, run))
    // A model that lives in another program is not left running.
    if (fitted.stored) held.fitted = fitted
    const curves = await traceEffect({ data, fitted, variable, output, level, seed }, run).finally(
      () => fitted.stored ?? fitted.close(),
    )
    return {
      column: request.column,
      outcome,
      curves,
    }
  },
}
