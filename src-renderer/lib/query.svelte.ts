import type { RequestOf, ResultOf, RouteName } from '../../src-shared/api/index.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { call } from './host/index.ts'
import { project } from './project.svelte.ts'

export interface Query<Result> {
  /** Undefined until the first answer and after a failure. The last answer stays while the next is fetched. */
  readonly value: Result | undefined
  readonly error: string | null
  readonly loading: boolean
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
  // As text, so that an equal request does not ask again, and no reactive proxy reaches the host.
  const wanted = $derived(JSON.stringify(request()))
  let asking = false
  let next: RequestOf<Name> | null = null

  // One call at a time: a job that saves every step must not pile up requests.
  async function ask() {
    asking = true
    while (next !== null) {
      const current = next
      const asked = JSON.stringify(current)
      next = null
      const outcome = await call(name, current).then(
        (result) => ({ result, failure: null }),
        (cause: unknown) => ({ result: undefined, failure: messageOf(cause) }),
      )
      if (asked !== latest) continue
      value = outcome.result
      error = outcome.failure
    }
    asking = false
    loading = false
  }

  let latest = ''
  $effect(() => {
    void project.revision
    latest = wanted
    next = JSON.parse(wanted)
    loading = next !== null
    if (next === null) [value, error] = [undefined, null]
    else if (!asking) void ask()
    return () => (next = null)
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
  }
}
