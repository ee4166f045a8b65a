// What the kill soak can kill. After `kill` has ended, `call` reaches the same project again.
import { entryPoint } from '../../src-main/compute/locations.ts'
import { EngineProcess } from '../../src-main/hosts/engine-process.ts'
import { launchBrowserHost } from './launch.ts'

function resultOf({ result, error }) {
  if (error) throw Object.assign(new Error(error.message), error)
  return result
}

async function engine() {
  const child = new EngineProcess(process.execPath, entryPoint('engine'))
  return {
    interruption: /engine (has )?stopped/,
    call: async (route, request = {}) => resultOf(await child.send(route, request)),
    kill: async () => process.kill(child.pid, 'SIGKILL'),
    stop: () => child.stop(),
  }
}

/** The host dies without a word to its engine, and the analyst opens the project again. */
async function app() {
  let host = await launchBrowserHost({})
  let projectPath
  return {
    interruption: /fetch failed|terminated/,
    async call(route, request = {}) {
      const { origin, hash } = new URL(host.url)
      const response = await fetch(`${origin}/api/${route}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${hash.slice(1)}` },
        body: JSON.stringify(request),
      })
      const result = resultOf(await response.json())
      if (route === 'project.create') projectPath = result.path
      return result
    },
    async kill() {
      await host.stop('SIGKILL')
      host = await launchBrowserHost({}, [projectPath])
    },
    stop: () => host.stop(),
  }
}

export const victims = { engine, app }
