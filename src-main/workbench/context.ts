import type { z } from 'zod'
import type { Source } from '../../src-shared/api/project.ts'
import type { Routes } from '../../src-shared/api/route.ts'
import type { Setup } from '../../src-shared/setup.ts'
import type { Run } from '../compute/run.ts'
import type { Learner } from '../learners/learner.ts'
import type { ProjectStore } from '../store/project-store.ts'
import type { SourceFile } from '../table/read/index.ts'
import type { Table } from '../table/table.ts'
import type { Study } from './study.ts'

export interface OpenProject {
  name: string
  store: ProjectStore
  source: Source
  setup: Setup
  /** As imported, before any repair. */
  table: Table
  /** Throws a `bad-setup` error while the setup cannot be studied. The same object until the data or setup changes. */
  study(): Study
  studyOrNull(): Study | null
  learner(): Learner
  configure(patch: Partial<Setup>): void
  /** The file as it was imported. */
  sourceFile(): SourceFile
  /** How that file spells each name that was tidied. Whatever is to work on the file must use these. */
  spellings(): Promise<Map<string, string>>
}

/** What a use case works with. */
export interface Context {
  /** Throws when no project is open. */
  readonly project: OpenProject
  run: Run
  /** For what belongs to this machine and not to a project. */
  settingsFolder: string
}

export type Handlers<Subject extends Routes, Given = Context> = {
  [Name in keyof Subject]: (
    request: z.output<Subject[Name]['request']>,
    context: Given,
  ) => z.input<Subject[Name]['result']> | Promise<z.input<Subject[Name]['result']>>
}
