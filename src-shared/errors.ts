import { withoutRemedies, type Clause, type Message } from './message.ts'

export type ErrorCode =
  | 'bad-request'
  | 'bad-file'
  | 'ambiguous-file'
  | 'bad-setup'
  | 'bad-model'
  | 'needs-approval'
  | 'too-large'
  | 'unavailable'
  | 'bad-project'
  | 'cannot-write'
  | 'cancelled'
  | 'internal'

export interface ErrorReport {
  code: ErrorCode
  /** Without remedies. */
  message: string
  /** The whole message, where it offers any. */
  clauses?: Clause[]
}

/** A failure that the analyst can act on. It names the cause and the mend. */
export class WinnowError extends Error {
  readonly code: ErrorCode
  /** With its remedies, which `message` leaves out. */
  readonly full: Message

  constructor(code: ErrorCode, full: Message, options?: ErrorOptions) {
    super(withoutRemedies(full), options)
    this.name = 'WinnowError'
    this.code = code
    this.full = full
  }
}

const refusal = (code: ErrorCode) => (full: Message, options?: ErrorOptions) =>
  new WinnowError(code, full, options)
export const badRequest = refusal('bad-request')
export const badFile = refusal('bad-file')
export const ambiguousFile = refusal('ambiguous-file')
export const badSetup = refusal('bad-setup')
export const badModel = refusal('bad-model')
export const badProject = refusal('bad-project')
export const tooLarge = refusal('too-large')
export const unavailable = refusal('unavailable')
export const cannotWrite = refusal('cannot-write')

/** For work whose refusal is an answer too. A fault is still thrown. */
export function orRefusal<Result>(work: () => Result): Result | WinnowError {
  try {
    return work()
  } catch (error) {
    if (error instanceof WinnowError) return error
    throw error
  }
}

export const isCancellation = (error: unknown): boolean =>
  error instanceof WinnowError && error.code === 'cancelled'

/** Other reading options may mend it. */
export const isFaultOfFile = (error: unknown): boolean =>
  error instanceof WinnowError && (error.code === 'ambiguous-file' || error.code === 'bad-file')

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** The form in which an error crosses a thread or process boundary. */
export function toErrorReport(error: unknown): ErrorReport {
  if (error instanceof WinnowError)
    return { code: error.code, message: error.message, ...(typeof error.full === 'object' && error.full) }
  if (error instanceof Error && error.name === 'AbortError')
    return { code: 'cancelled', message: 'Cancelled.' }
  return { code: 'internal', message: messageOf(error) }
}

export const fromErrorReport = ({ code, message, clauses }: ErrorReport, cause?: unknown): WinnowError =>
  new WinnowError(code, clauses ? { clauses } : message, { cause })
