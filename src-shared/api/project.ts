import { z } from 'zod'
import { messageSchema } from '../message.ts'
import { columnNotationSchema, readingSchema } from '../reading.ts'
import { dataSetupSchema, setupSchema, taskSchema } from '../setup.ts'
import { dataDoubtSchema } from './data.ts'
import { nothing, type Routes } from './route.ts'

const logEntrySchema = z.object({
  at: z.iso.datetime(),
  kind: z.string(),
  text: z.string(),
  reason: z.string().nullable(),
})
export type LogEntry = z.infer<typeof logEntrySchema>

export const sourceSchema = z.object({
  name: z.string(),
  sha256: z.string(),
  rows: z.int(),
  columns: z.array(z.string()),
  reading: readingSchema,
  notations: z.array(columnNotationSchema).optional(),
  notes: z.array(messageSchema),
  credit: z.string().nullable(),
})
export type Source = z.infer<typeof sourceSchema>

const studySummarySchema = z.object({
  task: taskSchema,
  /** Why, where the setup names none. Follows "because". */
  taskReason: z.string().nullable(),
  /** What else the target may well be, where its task was worked out. */
  rivalTasks: z.array(taskSchema),
  classes: z.array(z.string()).nullable(),
  /** For survival. `states` are the value for censored and then the event's. */
  followUp: z.object({ states: z.array(z.string()), events: z.int(), horizon: z.number() }).optional(),
  /** For several targets: each one's task, and what each number of a prediction is. */
  targets: z.array(z.object({ name: z.string(), task: taskSchema })).optional(),
  outputs: z.array(z.string()).optional(),
  /** The columns and groups of columns that can be removed, in the file's order. */
  variables: z.array(z.string()),
  workingRows: z.int(),
  sealedRows: z.int(),
  /** The column that groups the rows: the setup's, or one that was found. */
  group: z.string().nullable(),
  groupsCopies: z.boolean(),
  notes: z.array(messageSchema),
  /** Each is among the notes too. */
  doubts: z.array(dataDoubtSchema),
})
export type StudySummary = z.infer<typeof studySummarySchema>

/** Its patch goes to `project.configure` as it is. */
const answerSchema = z.object({ label: z.string(), patch: dataSetupSchema.partial() })
export type Answer = z.infer<typeof answerSchema>

const projectStateSchema = z.object({
  /** Null for a project held in memory. */
  path: z.string().nullable(),
  name: z.string(),
  source: sourceSchema,
  setup: setupSchema,
  /** Null until the setup can be studied; `obstacle` then says why. */
  study: studySummarySchema.nullable(),
  obstacle: messageSchema.nullable(),
  /** Where the obstacle is a question about the outcome. */
  answers: z.array(answerSchema).optional(),
})
export type ProjectState = z.infer<typeof projectStateSchema>

/** Kept on this machine, not in a project. */
export const preferencesSchema = z.strictObject({
  theme: z.enum(['system', 'light', 'dark']),
  /** The screen on which each recent project was left. */
  screens: z.array(z.object({ path: z.string(), screen: z.string() })),
})
export type Preferences = z.infer<typeof preferencesSchema>

const file = z.strictObject({ path: z.string() })

export const projectRoutes = {
  'project.create': {
    job: 'Importing',
    request: z.strictObject({
      from: z.union([z.strictObject({ file: z.string() }), z.strictObject({ example: z.string() })]),
      reading: readingSchema.default({}),
      setup: setupSchema.partial().default({}),
      /** A path (reused if it holds the same data), null for memory only, or left out for the projects folder. */
      path: z.string().nullable().optional(),
    }),
    result: projectStateSchema,
  },
  'project.open': { request: file, result: projectStateSchema },
  /** For a file that will not last, such as an upload. The copy goes to the projects folder. */
  'project.openCopy': { request: file, result: projectStateSchema },
  /** The project itself stays open. */
  'project.saveCopy': { job: 'Copying the project', request: file, result: file },
  'project.close': { request: nothing, result: z.null() },
  'project.state': { request: nothing, result: projectStateSchema.nullable() },
  'project.recent': {
    request: nothing,
    result: z.array(z.object({ path: z.string(), name: z.string(), modifiedAt: z.iso.datetime() })),
  },
  'project.configure': { request: setupSchema.partial(), result: projectStateSchema },
  'project.reread': {
    job: 'Reading the file again',
    request: z.strictObject({ reading: readingSchema }),
    result: projectStateSchema,
  },
  'project.log': { request: nothing, result: z.array(logEntrySchema) },
  'preferences.get': { request: nothing, result: preferencesSchema },
  'preferences.set': { request: preferencesSchema.partial(), result: preferencesSchema },
  'job.cancel': { request: z.strictObject({ id: z.int() }), result: z.null() },
} satisfies Routes
