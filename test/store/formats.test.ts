import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { migrations } from '../../src-main/store/migrations.ts'
import { scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

test.each(migrations.map((_, index) => index + 1))(
  'a project of format %i opens whole, and work goes on',
  async (format) => {
    const stem = packagePath('test', 'fixtures', 'projects', `format-${format}`)
    const folder = scratchFolder()
    const path = join(folder, 'kept.winnow')
    copyFileSync(`${stem}.winnow`, path)
    const { call } = createWorkbench()
    await call('project.open', { path })

    for (const [route, answer] of Object.entries(JSON.parse(readFileSync(`${stem}.json`, 'utf8')))) {
      expect([answer].flat()[0], route).toBeTruthy()
      expect(JSON.parse(JSON.stringify(await call(route, {}))), route).toMatchObject(answer)
    }

    expect((await call('model.predict', { rows: [0] })).predictions[0]).toHaveLength(3)
    expect((await call('cxplain.rows', { from: 0, count: 2 })).rows).toHaveLength(2)
    await call('report.pdf', { path: join(folder, 'report.pdf') })
    await call('selection.goTo', { position: 0 })
    const { branches, activeBranch } = await call('selection.remove', {})
    expect(branches.find(({ id }) => id === activeBranch).position).toBe(1)
  },
)
