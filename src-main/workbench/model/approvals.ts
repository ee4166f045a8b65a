import { existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { joinWords } from '../../../src-shared/command-words.ts'
import { cannotWrite, messageOf, WinnowError } from '../../../src-shared/errors.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import type { ModelCommand } from '../../../src-shared/wrapping.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { writeAtomically } from '../../compute/write-atomically.ts'

// Kept with this machine's settings and never in a project, so that a project cannot approve itself.
const recordOf = (settingsFolder: string, { words, folder }: ModelCommand) =>
  join(settingsFolder, 'approved-commands', `${fingerprint(words, folder)}.json`)

export const isApproved = (settingsFolder: string, command: ModelCommand): boolean =>
  existsSync(recordOf(settingsFolder, command))

export async function approve(settingsFolder: string, command: ModelCommand): Promise<void> {
  if (isApproved(settingsFolder, command)) return
  const path = recordOf(settingsFolder, command)
  try {
    mkdirSync(dirname(path), { recursive: true })
  } catch (error) {
    throw cannotWrite(
      `The command's approval cannot be saved (${messageOf(error)}): set WINNOW_SETTINGS to a folder that you may write to.`,
    )
  }
  await writeAtomically(path, [JSON.stringify({ words: command.words, folder: command.folder })])
}

export function requireApproval(settingsFolder: string, command: ModelCommand): ModelCommand {
  if (isApproved(settingsFolder, command)) return command
  throw new WinnowError(
    'needs-approval',
    message`The project's model is a command that has not been approved on this machine: ${joinWords(command.words)} (in ${command.folder}). If you trust it, approve it in the Model step[, or give it yourself with ${remedy('wrap-command')}].`,
  )
}
