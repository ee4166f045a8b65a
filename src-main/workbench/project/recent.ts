import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'

const mostRemembered = 20
const listIn = (settingsFolder: string) => join(settingsFolder, 'recent-projects.json')

export function readRecent(settingsFolder: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(readFileSync(listIn(settingsFolder), 'utf8')))
  } catch {
    return []
  }
}

export function rememberRecent(settingsFolder: string, path: string): void {
  const paths = [...new Set([path, ...readRecent(settingsFolder)])].slice(0, mostRemembered)
  try {
    mkdirSync(settingsFolder, { recursive: true })
    writeFileAtomic.sync(listIn(settingsFolder), JSON.stringify(paths))
  } catch {
    // The list is a convenience, and must not stop a project from opening.
  }
}
