import type { dataRoutes } from '../../../src-shared/api/data.ts'
import { columnNamed, tally, valuesAt } from '../../table/columns.ts'
import { examples } from '../../table/examples.ts'
import { commonestValues, profileTable } from '../../table/profile.ts'
import { readSourceFile } from '../../table/read/index.ts'
import { applyRepairs } from '../../table/repairs.ts'
import type { Handlers } from '../context.ts'
import { pageOf, preview } from './preview.ts'

export const dataHandlers: Handlers<typeof dataRoutes> = {
  'data.examples': () => examples,

  async 'data.preview'({ path, reading }, context) {
    if (path !== undefined) return preview(await readSourceFile(path), reading, context.run.signal)
    const { source, store } = context.project
    return preview({ name: source.name, bytes: store.getFile(source.sha256) }, reading, context.run.signal)
  },

  async 'data.profile'(_, { project }) {
    const ofSplit = project.studyOrNull()?.doubts.filter(({ kind }) => kind === 'split') ?? []
    const profile = await profileTable(project.table, project.setup)
    return { ...profile, findings: [...ofSplit, ...profile.findings] }
  },

  'data.rows': ({ firstRow, rows, firstColumn, columns }, { project }) =>
    pageOf(project.table, firstRow, rows, firstColumn, columns),

  'data.values'({ column: name }, { project }) {
    const { table, rows } = applyRepairs(project.table, project.setup.repairs)
    const column = columnNamed(table, name)
    return commonestValues(column, tally(valuesAt(column, rows)), 200)
  },
}
