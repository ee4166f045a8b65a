import { isCancellation, messageOf } from '../../src-shared/errors.ts'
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
/** The messages below this id were on screen at the analyst's last click or key. */
let firstUnseen = 0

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

export function markMessagesSeen(): void {
  firstUnseen = nextId
}

/** Spares one that the same click caused, as when it first commits a field that is refused. */
export function dismissSeenErrors(before = firstUnseen): void {
  const isOver = ({ id, tone }: Toast) => tone === 'danger' && id < before
  if (messages.list.some(isOver)) messages.list = messages.list.filter((message) => !isOver(message))
}

/** An error stays until the analyst has moved on. Cancelling is the analyst's own act, and no error. */
export function showError(error: unknown): void {
  if (isCancellation(error)) return
  showRefusal(messageOf(error))
}

/** Does what the analyst asked for. A failure is shown, and gives `undefined`; a success ends the errors before it. */
export async function attempt<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
  const seen = firstUnseen
  try {
    const result = await action()
    dismissSeenErrors(seen)
    return result
  } catch (error) {
    showError(error)
    return undefined
  }
}
