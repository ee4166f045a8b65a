import type { MessagePort } from 'node:worker_threads'
import { toErrorReport, type ErrorReport } from '../../src-shared/errors.ts'

/** Work for the pool. It runs in a worker only if its folder's `tasks.ts` exports it. */
export interface WorkerTask<Context, Input, Output> {
  name: string
  perform(context: Context, input: Input): Output | Promise<Output>
}

export const defineTask = <Context, Input, Output>(
  name: string,
  perform: (context: Context, input: Input) => Output | Promise<Output>,
): WorkerTask<Context, Input, Output> => ({ name, perform })

export interface WorkerRequest {
  task: string
  input: unknown
  contextId: number
  /** Null when the worker holds it already. */
  context: object | null
  held: Set<number>
}

export type WorkerReply = { output: unknown } | { error: ErrorReport; stack: string | undefined }

type AnyTask = WorkerTask<unknown, unknown, unknown>
type TaskModule = Record<string, AnyTask | AnyTask[]>

/** Serves tasks named `FOLDER.name`, loading each folder's tasks when the first is asked for. */
export function serveTasks(port: MessagePort, folders: Record<string, () => Promise<object>>): void {
  const contexts = new Map<number, object>()
  port.on('message', async ({ task, input, contextId, context, held }: WorkerRequest) => {
    if (context) contexts.set(contextId, context)
    for (const id of contexts.keys()) if (!held.has(id)) contexts.delete(id)
    try {
      const tasks = (await folders[task.split('.')[0]]()) as TaskModule
      const found = Object.values(tasks)
        .flat()
        .find(({ name }) => name === task)
      if (!found) throw new Error(`No worker task is named ${task}.`)
      port.postMessage({ output: await found.perform(contexts.get(contextId), input) } satisfies WorkerReply)
    } catch (error) {
      const stack = error instanceof Error ? error.stack : undefined
      port.postMessage({ error: toErrorReport(error), stack } satisfies WorkerReply)
    }
  })
}
