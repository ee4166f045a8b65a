import { join } from 'node:path'
import { expect, test } from 'vitest'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { customers } from './support.ts'

test('a project that was left sealed is finished on the command line, with the simpler learner', async () => {
  const [table, project] = [csvFile(customers(1, 150)), join(scratchFolder(), 'p.winnow')]
  const select = ['select', table, '--target', 'y', '--project', project, '--json']
  const sealed = (await winnow([...select, '--learner', 'additive', '--shapley', 'off', '--keep-sealed']))
    .json
  expect(sealed.holdout).toBeUndefined()
  expect((await winnow(['score', project, table])).stderr).toContain('"winnow select" with --project')

  const finished = (await winnow([...select, '--final-learner', 'linear'])).json
  expect(finished).toMatchObject({ learner: 'additive', finalLearner: 'linear', kept: sealed.kept })
  expect(finished.holdout.warnings).toEqual([])
})
