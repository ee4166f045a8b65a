import { host } from './host/index.ts'
import { attempt, notify } from './messages.svelte.ts'

/** Asks where to put a file, has the engine write it, and says how it went. */
export async function saveAs(
  suggestedName: string,
  write: (path: string) => Promise<unknown>,
): Promise<void> {
  const fileName = suggestedName.replace(/[\\/:*?"<>|\p{Cc}]+/gu, '-')
  if (await attempt(() => host.save(fileName, write))) notify('The file is saved.')
}
