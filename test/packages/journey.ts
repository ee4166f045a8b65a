// Uses an installed Winnow as an analyst would: `node journey.ts COMMAND`. A script, so that it can run without a network.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { launchBrowserHost, launchChromium } from '../support/launch.ts'
import { scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'

const [command, path = process.env.PATH] = process.argv.slice(2)
const cwd = scratchFolder()
const env = { PATH: path, HOME: cwd, WINNOW_PROJECTS: cwd, WINNOW_SETTINGS: cwd }
const winnow = (...words) =>
  JSON.parse(execFileSync(command, [...words, '--json'], { cwd, env, encoding: 'utf8' }))
const table = [smallTable(), '--target', 'y']

assert.deepEqual(winnow('select', ...table, '--project', 'p.winnow', '--export-model', 'model.onnx').kept, [
  'a',
  'b',
])

const { features, rows } = winnow(
  'explain',
  ...table,
  '--model',
  'model.onnx',
  '--members',
  '3',
  '--rows',
  '0-1',
)
assert.deepEqual(features.slice(0, 2), ['a', 'b'])
assert.equal(rows.length, 2)

winnow('report', 'p.winnow', '--out', 'report.pdf')
assert.equal(readFileSync(join(cwd, 'report.pdf'), 'latin1').slice(0, 5), '%PDF-')

const host = await launchBrowserHost(env, [join(cwd, 'p.winnow')], [command])
const browser = await launchChromium()
try {
  const page = await browser.newPage()
  await page.goto(host.url)
  await page.getByRole('navigation').getByText('Exclude').waitFor()
} finally {
  await browser.close()
  await host.stop()
}
