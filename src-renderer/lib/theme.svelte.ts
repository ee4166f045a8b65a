import { MediaQuery } from 'svelte/reactivity'
import { darkPalette, lightPalette } from '../../src-shared/charts/palette.ts'
import { preferences, setPreferences } from './preferences.svelte.ts'

const systemIsDark = new MediaQuery('prefers-color-scheme: dark')

class Theme {
  readonly dark = $derived(
    preferences.theme === 'system' ? systemIsDark.current : preferences.theme === 'dark',
  )
  readonly palette = $derived(this.dark ? darkPalette : lightPalette)

  /** Switching to the theme that the system has means following the system again. */
  toggle(): void {
    const other = this.dark ? 'light' : 'dark'
    setPreferences({ theme: this.dark === systemIsDark.current ? other : 'system' })
  }
}

export const theme = new Theme()
