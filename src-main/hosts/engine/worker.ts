import { parentPort, type MessagePort } from 'node:worker_threads'
import { serveTasks } from '../../compute/worker-task.ts'

serveTasks(parentPort as MessagePort, {
  table: () => import('../../table/tasks.ts'),
  fitted: () => import('../../models/fitted/tasks.ts'),
  wrapped: () => import('../../models/wrapped/tasks.ts'),
  networks: () => import('../../networks/tasks.ts'),
  importance: () => import('../../importance/tasks.ts'),
  selection: () => import('../../selection/tasks.ts'),
  report: () => import('../../report/tasks.ts'),
})
