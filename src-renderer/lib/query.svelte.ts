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

interface Options {
  /** The last answer stays while another request is answered. Only for a view that says which of them it shows. */
  keepsLast?: boolean
}

export class Query<Result> {
  loading = $state(true)
  #answer = $state.raw<{ asked: string; value?: Result; error?: string }>()
  #isShown: (asked: string) => boolean
  #retries = $state(0)
  retry = (): void => void this.#retries++

  /** Undefined until this very request is answered, and after a failure. It stays while the same one is asked again. */
  get value(): Result | undefined {
    return this.#shown?.value
  }

  get error(): string | null {
    return this.#shown?.error ?? null
  }

  get #shown() {
    return this.#answer && this.#isShown(this.#answer.asked) ? this.#answer : undefined
  }

  constructor(fetch: (request: never) => Promise<Result>, request: () => unknown, { keepsLast }: Options) {
    // As text, so that an equal request does not ask again, and no reactive proxy reaches the host.
    const wanted = $derived(JSON.stringify(request()))
    this.#isShown = (asked) => keepsLast || asked === wanted
    let [latest, isDue, isAsking] = ['', false, false]

    // One call at a time: a job that saves every step must not pile up requests.
    const ask = async () => {
      isAsking = true
      while (isDue) {
        isDue = false
        const asked = latest
        const outcome = await fetch(JSON.parse(asked) as never).then(
          (value) => ({ value }),
          (cause: unknown) => ({ error: messageOf(cause) }),
        )
        if (asked === latest) this.#answer = { asked, ...outcome }
      }
      this.loading = isAsking = false
    }

    $effect(() => {
      void [project.revision, this.#retries]
      latest = wanted
      this.loading = isDue = wanted !== 'null'
      if (!isDue) this.#answer = undefined
      else if (!isAsking) unanswered = Promise.all([unanswered, ask()]).then(() => undefined)
      return () => (isDue = false)
    })
  }
}

/**
 * Keeps a reading route's result up to date for as long as the component lives: it asks again when the project
 * or the request changes, so the request must name whatever else the answer depends on. A request of null asks nothing.
 */
export const query = <Name extends RouteName>(
  name: Name,
  request: () => RequestOf<Name> | null,
  options: Options = {},
) => new Query<ResultOf<Name>>((asked) => call(name, asked), request, options)
