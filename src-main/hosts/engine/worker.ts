import { parentPort, type MessagePort } from 'node:worker_threads'
import { serveTasks } from '../../compute/worker-task.ts'

serveTasks(parentPort as MessagePort, {
  table: () => import('../../table/tasks.ts'),
  learners: () => import('../../learners/tasks.ts'),
  wrapped: () => import('../../models/tasks.ts'),
  networks: () => import('../../networks/tasks.ts'),
  importance: () => import('../../importance/tasks.ts'),
  selection: () => import('../../selection/tasks.ts'),
  'final-model': () => import('../../final-model/tasks.ts'),
  report: () => import('../../report/tasks.ts'),
})
