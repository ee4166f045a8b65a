import type { DeviceBackend } from '../../compute/backends/device-task.ts'
import { serveDevice } from '../../compute/backends/serve-device.ts'

void serveDevice(process.argv[2] as DeviceBackend, {
  importance: () => import('../../importance/device-tasks.ts'),
  mlp: () => import('../../learners/mlp/device-tasks.ts'),
  networks: () => import('../../networks/device-tasks.ts'),
})
