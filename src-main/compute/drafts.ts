// A file is written under another name until it is whole. That name tells whose draft it is.
import { readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'

const draftName = /\.winnow\.(\d+)\.part(?:-journal)?$/

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}

/** Those of a process that was killed. */
export function removeAbandonedDrafts(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const owner = draftName.exec(name)?.[1]
      if (owner && hasEnded(Number(owner))) rmSync(join(folder, name))
    }
  } catch {
    // A folder that cannot be tidied may still be read, and a write to it names the cause itself.
  }
}

export function draftFor(path: string): string {
  removeAbandonedDrafts(dirname(path))
  return `${path.replace(/\.winnow$/, '')}.winnow.${process.pid}.part`
}
