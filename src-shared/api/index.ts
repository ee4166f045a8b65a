import type { z } from 'zod'
import type { ErrorReport } from '../errors.ts'
import { cxplainRoutes } from './cxplain.ts'
import { dataRoutes } from './data.ts'
import { finalModelRoutes } from './final-model.ts'
import { descriptionRoutes } from './description.ts'
import { importanceRoutes } from './importance.ts'
import { learnerScoresRoutes } from './learner-scores.ts'
import { modelRoutes } from './model.ts'
import { monotoneRoutes } from './monotone.ts'
import { projectRoutes } from './project.ts'
import { reasonsRoutes } from './reasons.ts'
import { recheckRoutes } from './recheck.ts'
import { reportRoutes } from './report.ts'
import { selectionRoutes } from './selection.ts'
import { simplerRoutes } from './simpler.ts'
import { systemRoutes } from './system.ts'

export const routes = {
  ...projectRoutes,
  ...dataRoutes,
  ...modelRoutes,
  ...learnerScoresRoutes,
  ...monotoneRoutes,
  ...importanceRoutes,
  ...selectionRoutes,
  ...simplerRoutes,
  ...finalModelRoutes,
  ...descriptionRoutes,
  ...reasonsRoutes,
  ...cxplainRoutes,
  ...recheckRoutes,
  ...reportRoutes,
  ...systemRoutes,
}

export type RouteName = keyof typeof routes
export type RequestOf<Name extends RouteName> = z.input<(typeof routes)[Name]['request']>
export type ResultOf<Name extends RouteName> = z.output<(typeof routes)[Name]['result']>

/** Rejects with a `WinnowError`. */
export type Call = <Name extends RouteName>(name: Name, request: RequestOf<Name>) => Promise<ResultOf<Name>>

/** The outcome of a call as it crosses a process boundary. */
export type Reply = { result: unknown } | { error: ErrorReport }
