import type { Answer } from '../../src-shared/api/project.ts'
import { WinnowError } from '../../src-shared/errors.ts'
import type { Message } from '../../src-shared/message.ts'

/** A refusal of a setup that any of its answers lifts. */
export class OpenQuestion extends WinnowError {
  readonly answers: Answer[]

  constructor(text: Message, answers: Answer[]) {
    super('bad-setup', text)
    this.answers = answers
  }
}
