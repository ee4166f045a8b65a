import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { preferencesSchema } from '../../../src-shared/api/project.ts'
import { badRequest, cannotWrite } from '../../../src-shared/errors.ts'
import { removeAbandonedDrafts } from '../../compute/drafts.ts'
import { projectExtension, type Project } from './project.ts'
import { settingsFile } from './settings-file.ts'

const mostRecent = 20

export interface Folders {
  projects: string
  settings: string
}

/** The one project that a workbench has open, and those that it could open. */
export class Desk {
  readonly folders: Folders
  current: Project | null = null
  readonly preferences
  #recentPaths
  #remembers: boolean

  constructor(folders: Folders, remembers: boolean) {
    this.folders = folders
    this.#remembers = remembers
    this.#recentPaths = settingsFile(join(folders.settings, 'recent-projects.json'), z.array(z.string()), [])
    this.preferences = settingsFile(join(folders.settings, 'preferences.json'), preferencesSchema, {
      theme: 'system',
      screens: [],
    })
  }

  get project(): Project {
    if (!this.current) throw badRequest('No project is open. Import a table or open a project.')
    return this.current
  }

  place(project: Project | null): void {
    if (project !== this.current) this.current?.store.close()
    this.current = project
    if (project?.store.path && this.#remembers) {
      this.#recentPaths.write(
        [...new Set([project.store.path, ...this.#recentPaths.read()])].slice(0, mostRecent),
      )
    }
  }

  async close(): Promise<void> {
    this.place(null)
    await Promise.all([this.preferences.saved(), this.#recentPaths.saved()])
  }

  /** A path in the projects folder that is not taken, named after the table's file. */
  freshPath(fileName: string): string {
    try {
      mkdirSync(this.folders.projects, { recursive: true })
    } catch (cause) {
      const message = `The projects folder "${this.folders.projects}" cannot be made. Set WINNOW_PROJECTS to another.`
      throw cannotWrite(message, { cause })
    }
    const stem = fileName.replace(/(\.\w+)?(\.gz)?$/, '') || 'project'
    for (let copy = 1; ; copy++) {
      const path = join(this.folders.projects, `${stem}${copy > 1 ? ` ${copy}` : ''}${projectExtension}`)
      if (!existsSync(path)) return path
    }
  }

  /** The projects that were opened here or lie in the projects folder, last changed first. */
  recent(): { path: string; name: string; modifiedAt: string }[] {
    const { projects } = this.folders
    removeAbandonedDrafts(projects)
    const names = existsSync(projects) ? readdirSync(projects) : []
    const inFolder = names
      .filter((name) => name.endsWith(projectExtension))
      .map((name) => join(projects, name))
    return [...new Set([...this.#recentPaths.read(), ...inFolder])]
      .filter((path) => existsSync(path))
      .map((path) => ({
        path,
        name: basename(path, projectExtension),
        modifiedAt: statSync(path).mtime.toISOString(),
      }))
      .sort((a, b) => b.modifiedAt.localeCompare(a.modifiedAt))
  }
}
