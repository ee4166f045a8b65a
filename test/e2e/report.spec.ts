import { readFileSync, rmSync } from 'node:fs'
import { read } from '@e965/xlsx'
import { packagePath } from '../../src-main/compute/locations.ts'
import { scratchFile } from '../support/scratch.ts'
import { expect, test } from './fixtures.ts'
import { click } from './steps.ts'

test('tables are saved as Excel, and an error covers nothing and ends when the analyst moves on', async ({
  launch,
}) => {
  test.skip(process.platform === 'win32', 'An open file cannot be deleted there.')
  const path = scratchFile(
    'kept.winnow',
    readFileSync(packagePath('test', 'fixtures', 'projects', 'format-2.winnow')),
  )
  const { page, save } = await launch(path)
  const go = (step) => page.getByRole('navigation').getByText(step, { exact: true }).click()
  await go('Report')
  const { Sheets } = read(readFileSync(await save(() => click(page, 'Reduced table as Excel'))))
  expect(Object.values(Sheets.Table).map(({ t }) => t)).toEqual(expect.arrayContaining(['s', 'n']))

  rmSync(path)
  await go('Data')
  await page.getByLabel('Role of Sex').selectOption('Ignored')
  const error = page.getByRole('alert')
  await expect(error).toContainText('deleted, moved or replaced')
  const bottomOfScreen = async () => {
    const { y, height } = await page.getByRole('main').boundingBox()
    return y + height - (await error.boundingBox()).y
  }
  await expect.poll(bottomOfScreen).toBeLessThanOrEqual(0)
  await go('Report')
  await expect(error).toHaveCount(0)
  const copy = await save(() => click(page, 'A copy of the project as Winnow'))
  expect(readFileSync(copy, 'latin1')).toMatch(/^SQLite/)
})
