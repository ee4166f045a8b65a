import type { Preferences } from '../../src-shared/api/project.ts'
import { call } from './host/index.ts'
import { steps, type StepName } from './navigation.svelte.ts'

const mostScreens = 50
let current = $state.raw<Preferences>({ theme: 'system', screens: [] })

export const preferences = {
  get theme() {
    return current.theme
  },
}

// Preferences are a convenience: the window works without them, so a failure is not worth a message.
export async function loadPreferences(): Promise<void> {
  current = await call('preferences.get', {}).catch(() => current)
}

export function setPreferences(patch: Partial<Preferences>): void {
  current = { ...current, ...patch }
  call('preferences.set', patch).catch(() => undefined)
}

export function rememberedStep(path: string | null): StepName | undefined {
  const screen = current.screens.find((entry) => entry.path === path)?.screen
  return steps.find(({ name }) => name === screen)?.name
}

export function rememberStep(path: string | null, screen: StepName): void {
  if (path === null) return
  const others = current.screens.filter((entry) => entry.path !== path)
  setPreferences({ screens: [{ path, screen }, ...others].slice(0, mostScreens) })
}
