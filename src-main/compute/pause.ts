import { setImmediate } from 'node:timers/promises'

const millisecondsPerTurn = 20

/** For long loops on the main thread. Awaited often, it lets requests in now and then, and throws once cancelled. */
export function createPause(signal?: AbortSignal): () => Promise<void> {
  let turnStarted = performance.now()
  return async () => {
    if (performance.now() - turnStarted > millisecondsPerTurn) {
      await setImmediate()
      turnStarted = performance.now()
    }
    signal?.throwIfAborted()
  }
}
