import { tick } from 'svelte'
import type { RequestOf, ResultOf, RouteName } from '../../src-shared/api/index.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { call } from './host/index.ts'
import { project } from './project.svelte.ts'

export interface Query<Result> {
  /** Undefined until the first answer and after a failure. The last answer stays while the next is fetched. */
  readonly value: Result | undefined
  readonly error: string | null
  readonly loading: boolean
  retry(): void
}

let unanswered: Promise<unknown> = Promise.resolve()

/** Resolves once what is on screen has caught up with the last refresh of the project. */
export async function queriesAnswered(): Promise<void> {
  await tick()
  await unanswered
}

/**
 * Keeps a reading route's result up to date for as long as the component lives: it asks again when the project
 * or the request changes. A request of null asks nothing.
 */
export function query<Name extends RouteName>(
  name: Name,
  request: () => RequestOf<Name> | null,
): Query<ResultOf<Name>> {
  let value = $state.raw<ResultOf<Name>>()
  let error = $state<string | null>(null)
  let loading = $state(true)
  let retries = $state(0)
  // As text, so that an equal request does not ask again, and no reactive proxy reaches the host.
  const wanted = $derived(JSON.stringify(request()))
  let latest = ''
  let isDue = false
  let isAsking = false

  // One call at a time: a job that saves every step must not pile up requests.
  async function ask() {
    isAsking = true
    while (isDue) {
      isDue = false
      const asked = latest
      const outcome = await call(name, JSON.parse(asked)).then(
        (result) => ({ result, failure: null }),
        (cause: unknown) => ({ result: undefined, failure: messageOf(cause) }),
      )
      if (asked === latest) [value, error] = [outcome.result, outcome.failure]
    }
    isAsking = false
    loading = false
  }

  $effect(() => {
    void [project.revision, retries]
    latest = wanted
    loading = isDue = wanted !== 'null'
    if (!isDue) [value, error] = [undefined, null]
    else if (!isAsking) unanswered = Promise.all([unanswered, ask()]).then(() => undefined)
    return () => (isDue = false)
  })

  return {
    get value() {
      return value
    },
    get error() {
      return error
    },
    get loading() {
      return loading
    },
    retry: () => void retries++,
  }
}
