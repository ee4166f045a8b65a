import { setImmediate } from 'node:timers/promises'
import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
import type { Run } from '../../compute/run.ts'
import { crossValidate } from '../../evaluation/cross-validation.ts'
import { termsAfter } from '../../selection/own-steps.ts'
import { isAtEnd } from '../../selection/path.ts'
import { accept, suggest } from '../../selection/suggest.ts'
import { followInFolds } from '../../selection/walk.ts'
import type { Context } from '../context.ts'
import { Wizard } from './wizard.ts'

/** Does the work of accepting the suggestion, and leaves nothing of it but fits in the cache. */
async function rehearse(context: Context): Promise<void> {
  const { project, run } = context
  // The answer that the analyst is waiting for goes out first.
  await setImmediate(undefined, { signal: run.signal })
  const { search, path, suggestion, record, archive } = new Wizard(context)
  // The analyst's own program runs only when they ask for it.
  if (!suggestion || record.final || learnerCatalog[project.setup.learner].isExternal) return
  const { kept } = await followInFolds(search, archive, path, accept(suggestion), run)
  await crossValidate(search.problem, [kept], run, 'Measuring the loss')
  const onward = termsAfter(path, search)
  if (!isAtEnd(kept, onward.pinned)) await suggest(onward, kept, run)
}

const takesSuggestion = (route: string, request: object) =>
  route === 'selection.run' || (route === 'selection.remove' && !('columns' in request))

/** Works out the next step while the analyst reads this one. */
export class LookAhead {
  #contextFor: (signal: AbortSignal, progress: Run['progress']) => Context
  #controller = new AbortController()
  #progress: Run['progress'] | null = null
  #finished = Promise.resolve()

  constructor(contextFor: (signal: AbortSignal, progress: Run['progress']) => Context) {
    this.#contextFor = contextFor
  }

  begin(): void {
    this.stop()
    const controller = (this.#controller = new AbortController())
    this.#finished = rehearse(this.#contextFor(controller.signal, (progress) => this.#progress?.(progress)))
      // The step itself meets the same error, if it is ever taken, and reports it.
      .catch(() => controller.abort())
  }

  /** A job that needs this very work waits for it, since stopping would throw away the fits under way. */
  async giveWayTo(route: string, request: object, { signal, progress }: Run): Promise<void> {
    if (takesSuggestion(route, request)) {
      const controller = this.#controller
      signal.addEventListener('abort', () => controller.abort())
      this.#progress = progress
      await this.#finished
      signal.throwIfAborted()
    }
    this.stop()
  }

  stop(): void {
    this.#progress = null
    this.#controller.abort()
  }
}
