import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { packagePath } from '../../src-main/compute/locations.ts'
import { migrate } from '../../src-main/store/migrations.ts'
import { editProject } from '../support/edit-project.ts'
import { scratchFolder } from '../support/scratch.ts'
import { expect, expectAccessible, test } from './fixtures.ts'
import { click } from './steps.ts'

test('an earlier version’s ranking is shown and marked until it is made again', async ({ launch }) => {
  const path = join(scratchFolder(), 'kept.winnow')
  copyFileSync(packagePath('test', 'fixtures', 'projects', 'format-1.winnow'), path)
  const database = new Database(path)
  migrate(database)
  database.close()
  editProject(
    path,
    `UPDATE documents SET body = json_set(body, '$.provenance.versions.learner', 0) WHERE kind = 'importance.ranking'`,
  )

  const { page } = await launch(path)
  await page.getByRole('navigation').getByText('Importance', { exact: true }).click()
  const mark = page.getByText('Made by an earlier version.')
  const sentences = page.getByRole('list', { name: 'Each column in plain words' })
  await expect(mark).toBeVisible()
  await expect(sentences).toBeVisible()
  await expectAccessible(page)
  await click(page, 'Rank again')
  await expect(mark).toBeHidden()
  await expect(sentences).toBeVisible()
  await expect(mark).toBeHidden()
})
