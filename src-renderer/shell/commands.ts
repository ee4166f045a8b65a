import type { MenuCommand } from '../../src-shared/api/events.ts'
import { call, host } from '../lib/host/index.ts'
import { attempt } from '../lib/messages.svelte.ts'
import { go, steps } from '../lib/navigation.svelte.ts'
import { project } from '../lib/project.svelte.ts'
import { undoable } from '../lib/undoable.ts'
import { chooseAndOpen } from '../screens/start/opening.svelte.ts'

export const commandKey = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl'

const isTyping = () => document.activeElement?.matches('textarea, input:not([type=checkbox], [type=radio])')

export async function runCommand(command: MenuCommand): Promise<unknown> {
  if (document.querySelector('dialog[open]')) return
  switch (command) {
    case 'import':
      return chooseAndOpen('table')
    case 'open':
      return chooseAndOpen('project')
    case 'close':
      return attempt(() => call('project.close', {}))
    case 'undo':
    case 'redo':
      return undoable.current?.[command]()
    default:
      return project.state && go(command)
  }
}

function commandFor({ key, shiftKey }: KeyboardEvent): MenuCommand | undefined {
  const letter = key.toLowerCase()
  if (letter === 'z' && !isTyping()) return shiftKey ? 'redo' : 'undo'
  if (letter === 'y' && !isTyping()) return 'redo'
  // Electron's menu has the rest.
  if (host.kind === 'electron') return undefined
  return letter === 'o' ? 'import' : steps[Number(key) - 1]?.name
}

export function handleShortcut(event: KeyboardEvent): void {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && commandFor(event)
  if (!command) return
  event.preventDefault()
  void runCommand(command)
}
