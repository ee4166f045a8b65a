import { messageOf, WinnowError } from '../../src-shared/errors.ts'
import type { Message } from '../../src-shared/message.ts'
import { withControls } from './remedy-controls.ts'

interface Toast {
  id: number
  tone: 'info' | 'danger'
  text: string
}

const noticeMilliseconds = 8000
const mostShown = 4
let nextId = 0

export const messages = $state<{ list: Toast[] }>({ list: [] })

export function dismiss(id: number): void {
  messages.list = messages.list.filter((message) => message.id !== id)
}

function show(tone: Toast['tone'], text: string): number {
  const id = nextId++
  messages.list = [...messages.list.filter((other) => other.text !== text), { id, tone, text }].slice(
    -mostShown,
  )
  return id
}

export function notify(message: Message): void {
  const id = show('info', withControls(message))
  setTimeout(() => dismiss(id), noticeMilliseconds)
}

/** Gives the message's id. */
export const showRefusal = (text: string): number => show('danger', text)

export function dismissErrors(): void {
  messages.list = messages.list.filter(({ tone }) => tone !== 'danger')
}

/** An error stays until it is dismissed. Cancelling is the analyst's own act, and no error. */
export function showError(error: unknown): void {
  if (error instanceof WinnowError && error.code === 'cancelled') return
  showRefusal(messageOf(error))
}

/** Does what the analyst asked for. A failure is shown, and gives `undefined`. */
export async function attempt<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await action()
  } catch (error) {
    showError(error)
    return undefined
  }
}
