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

export type TaskFolders = Record<string, () => Promise<object>>

/** The task named `FOLDER.name`. Each folder's tasks are loaded when the first is asked for. */
export async function findTask<Task extends { name: string }>(
  folders: TaskFolders,
  name: string,
): Promise<Task> {
  const tasks = Object.values(await folders[name.split('.')[0]]()).flat() as Task[]
  const found = tasks.find((task) => task.name === name)
  if (!found) throw new Error(`No task is named ${name}.`)
  return found
}

export function serveTasks(port: MessagePort, folders: TaskFolders): void {
  const contexts = new Map<number, object>()
  const tasks: Record<string, WorkerTask<unknown, unknown, unknown>> = {}
  port.on('message', async ({ task, input, contextId, context, held }: WorkerRequest) => {
    if (context) contexts.set(contextId, context)
    for (const id of contexts.keys()) if (!held.has(id)) contexts.delete(id)
    try {
      const found = (tasks[task] ??= await findTask(folders, task))
      port.postMessage({ output: await found.perform(contexts.get(contextId), input) } satisfies WorkerReply)
    } catch (error) {
      const stack = error instanceof Error ? error.stack : undefined
      port.postMessage({ error: toErrorReport(error), stack } satisfies WorkerReply)
    }
  })
}
