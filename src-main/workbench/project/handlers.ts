import type { projectRoutes } from '../../../src-shared/api/project.ts'
import { copyProjectFile } from '../../store/project-file.ts'
import type { Handlers } from '../context.ts'
import type { JobQueue } from '../jobs.ts'
import { Contents } from './contents.ts'
import { copyIntoFolder, createProject, openProject } from './create.ts'
import type { Desk } from './desk.ts'
import { fileOrigin } from './origin.ts'
import { describeChanges } from './setup-changes.ts'

export const projectHandlers = (desk: Desk, jobs: JobQueue): Handlers<typeof projectRoutes> => ({
  async 'project.create'(request, { run }) {
    await createProject(desk, request, run)
    return desk.project.state()
  },

  async 'project.open'({ path }) {
    await openProject(desk, path, () => jobs.cancelAll())
    return desk.project.state()
  },

  async 'project.openCopy'({ path }, { run }) {
    const copy = copyIntoFolder(desk, path)
    await openProject(desk, copy, () => jobs.cancelAll())
    run.notice(
      `You are working on a copy, which is saved as "${copy}". The file that you chose stays as it is.`,
    )
    return desk.project.state()
  },

  'project.saveCopy'({ path }, { project }) {
    copyProjectFile(project.store, path)
    return { path }
  },

  async 'project.close'() {
    await jobs.cancelAll()
    desk.place(null)
    return null
  },

  'project.state': () => desk.current?.state() ?? null,

  'project.recent': () => desk.recent(),

  'project.configure'(patch) {
    const configure = async () => {
      desk.project.configure(patch)
      return desk.project.state()
    }
    // A job must see one setup from its start to its end.
    return jobs.busy ? jobs.run('project.configure', 'Changing the settings', configure) : configure()
  },

  async 'project.reread'({ reading }, { run }) {
    const { project } = desk
    const before = project.contents
    const read = await fileOrigin(project.sourceFile(), project.source.credit, run.signal).read(reading)
    const changed = new Contents(read.source, read.table, project.setupFor(read)).withoutStaleClass(before)
    project.change(changed.withOwnMetric({}, before))
    const lost = describeChanges(before.setup, changed.setup)
    if (lost.length > 0)
      run.notice(`Some settings do not fit the table as it is now read, and are changed. ${lost.join(' ')}`)
    return project.state()
  },

  'project.log': () => desk.project.store.logEntries(),

  'preferences.get': () => desk.preferences.read(),

  'preferences.set': (patch) => desk.preferences.write({ ...desk.preferences.read(), ...patch }),

  'job.cancel'({ id }) {
    jobs.cancel(id)
    return null
  },
})
