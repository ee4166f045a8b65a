import type { RequestOf, RouteName } from '../../../src-shared/api/index.ts'
import { isBusy, runJob } from '../../lib/jobs.svelte.ts'

type SelectionRoute = Extract<RouteName, `selection.${string}`>

export const isWorking = (): boolean => isBusy('selection.')

/**
 * One act at a time, since each is a decision about the step on screen. Buttons show this with `aria-disabled`,
 * which, unlike `disabled`, leaves them the keyboard's focus.
 */
export const act = async <Name extends SelectionRoute>(name: Name, request: RequestOf<Name>) =>
  isWorking() ? undefined : runJob(name, request)

export const noteOf = (typed: string): string | null => typed.trim() || null
