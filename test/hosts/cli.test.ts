import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliScript, winnow } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'

const table = smallTable()

test.each([
  [['rank', 'absent.csv', '--target', 'y'], /absent\.csv/],
  [['rank', table, '--target', 'z'], /"z"/],
  [['rank', table], /--target/],
  [['rank', table, '--target', 'y', '--learner', 'magic'], /magic.*boosted/],
  [['rank', table, '--target', 'y', '--seed', '1.5'], /--seed/],
  [['report', table, '--out', 'report.pdf'], /not a Winnow project/],
  [['report', table, '--out', 'report.doc'], /must name a \.pdf, \.csv, .* "report\.doc" is none/],
])('a wrong call gets one line and exit code 2: %j', async (words, message) => {
  const { status, stdout, stderr } = await winnow(words)
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(message)])
})

test('a report ranks the columns that select left unranked, as rank does', async () => {
  const folder = scratchFolder()
  const project = join(folder, 'p.winnow')
  const options = [table, '--target', 'y', '--learner', 'linear', '--project', project]
  async function indices(name) {
    await winnow(['report', project, '--table', 'indices', '--out', join(folder, name)])
    return readFileSync(join(folder, name), 'utf8')
  }
  await winnow(['select', ...options])
  const reported = await indices('before.csv')
  await winnow(['rank', ...options])
  expect(reported).toMatch(/^a,.*needed/m)
  expect(reported).toBe(await indices('after.csv'))
})

test.skipIf(process.platform === 'win32')(
  'a disk that fills up is named, and the project stays whole',
  async () => {
    const folder = scratchFolder()
    const project = join(folder, 'p.winnow')
    const select = ['select', table, '--target', 'y', '--learner', 'linear', '--project', project, '--json']
    const withRoomFor = (bytes) =>
      spawnSync(
        'sh',
        [
          '-c',
          `ulimit -f ${Math.ceil(bytes / 512)}; exec "$@"`,
          'sh',
          process.execPath,
          cliScript,
          ...select,
        ],
        { encoding: 'utf8' },
      )
    const full = { status: 2, stderr: expect.stringMatching(/disk (is|may be) full/) }

    expect(withRoomFor(20_000)).toMatchObject(full)
    expect(readdirSync(folder)).toEqual([])

    await winnow(['inspect', table, '--target', 'y', '--project', project])
    expect(withRoomFor(statSync(project).size)).toMatchObject(full)
    expect((await winnow(select)).json.kept).toEqual(['a', 'b'])
    await winnow(['report', project, '--out', join(folder, 'out.csv')])
    expect(readFileSync(join(folder, 'out.csv'), 'utf8')).toMatch(/^a,kept/m)
  },
)
