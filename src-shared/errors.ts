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
  message: string
}

/** A failure that the analyst can act on. The message names the cause and the mend, and is shown as it is. */
export class WinnowError extends Error {
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.name = 'WinnowError'
    this.code = code
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** The form in which an error crosses a thread or process boundary. */
export function toErrorReport(error: unknown): ErrorReport {
  if (error instanceof WinnowError) return { code: error.code, message: error.message }
  if (error instanceof Error && error.name === 'AbortError')
    return { code: 'cancelled', message: 'Cancelled.' }
  return { code: 'internal', message: messageOf(error) }
}
