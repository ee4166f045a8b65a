import { tick } from 'svelte'
import type { RequestOf, ResultOf, RouteName } from '../../src-shared/api/index.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { call } from './host/index.ts'
import { project } from './project.svelte.ts'

let unanswered: Promise<unknown> = Promise.resolve()

/** Resolves once what is on screen has caught up with the last refresh of the project. */
export async function queriesAnswered(): Promise<void> {
  await tick()
  await unanswered
}

export class Query<Result> {
  /** Undefined until the first answer and after a failure. The last answer stays while the next is fetched. */
  value = $state.raw<Result>()
  error = $state<string | null>(null)
  loading = $state(true)
  #retries = $state(0)
  retry = (): void => void this.#retries++

  constructor(fetch: (request: never) => Promise<Result>, request: () => unknown) {
    // As text, so that an equal request does not ask again, and no reactive proxy reaches the host.
    const wanted = $derived(JSON.stringify(request()))
    let [latest, isDue, isAsking] = ['', false, false]

    // One call at a time: a job that saves every step must not pile up requests.
    const ask = async () => {
      isAsking = true
      while (isDue) {
        isDue = false
        const asked = latest
        const outcome = await fetch(JSON.parse(asked) as never).then(
          (value) => ({ value, error: null }),
          (cause: unknown) => ({ value: undefined, error: messageOf(cause) }),
        )
        if (asked === latest) Object.assign(this, outcome)
      }
      this.loading = isAsking = false
    }

    $effect(() => {
      void [project.revision, this.#retries]
      latest = wanted
      this.loading = isDue = wanted !== 'null'
      if (!isDue) [this.value, this.error] = [undefined, null]
      else if (!isAsking) unanswered = Promise.all([unanswered, ask()]).then(() => undefined)
      return () => (isDue = false)
    })
  }
}

/**
 * Keeps a reading route's result up to date for as long as the component lives: it asks again when the project
 * or the request changes. A request of null asks nothing.
 */
export const query = <Name extends RouteName>(name: Name, request: () => RequestOf<Name> | null) =>
  new Query<ResultOf<Name>>((asked) => call(name, asked), request)
