import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { withControls } from '../../src-renderer/lib/remedy-controls.ts'
import { withoutRemedies } from '../../src-shared/message.ts'
import { packagePath } from '../../src-main/compute/locations.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { messageOfNote } from '../../src-main/store/format-2/messages.ts'
import { scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'

test('the notes of a format-1 project keep their flags on the command line, and nowhere else', async () => {
  const folder = scratchFolder()
  const path = join(folder, 'old.winnow')
  // Made by version 0.1.0 from an untidy file: select with a wrapped model, explain by shap, then recheck.
  copyFileSync(packagePath('test', 'fixtures', 'projects', 'format-1-notes.winnow'), path)
  const database = new Database(path)
  const [source, model, recheck] = ['source', 'wrapped-model', 'recheck'].map((kind) =>
    JSON.parse(database.prepare('SELECT body FROM documents WHERE kind = ?').pluck().get(kind)),
  )
  database.close()

  const { call } = createWorkbench()
  const { source: read } = await call('project.open', { path })
  for (const [was, is] of [
    [source, read],
    [model, await call('model.get', {})],
    [model.binding, await call('model.try', {})],
    [recheck.result, (await call('recheck.get', {}))[0]],
  ]) {
    expect(was.notes.join()).toContain('--')
    expect(is.notes.map(withFlags)).toEqual(was.notes)
    expect(is.notes.map(withControls).join()).not.toContain('--')
  }
  expect(await call('rowShapley.get', {})).toMatchObject({ stale: false })

  await call('report.pdf', { path: join(folder, 'report.pdf') })
  const pdf = new Uint8Array(readFileSync(join(folder, 'report.pdf')))
  const { text } = await extractText(pdf, { mergePages: true })
  expect(text).toContain('"none" is kept as a category.')
  expect(text).not.toContain('--')
})

// Each is a sentence of version 0.1.0, with brackets round what goes with its remedy.
test.each([
  'There is data in "Other" too[ (--sheet picks one)].',
  'The columns are named column1, column2 and so on[ (--header takes it as names)].',
  '"1,234" in "a" is read as 1234[ (--decimal sets the decimal mark)].',
  'In "a=b (c)", "NA" is read as missing[ (--kind "a=b (c)=category" keeps it)].',
  'The codes of "k" reach the model as text.[ If it was trained on them as numbers, as pandas reads them, use --kind "k=number".]',
  "Ask for sampled effects[ (--shapley sampled)] to have them anyway. A batch's loss bounds each of its columns'[ (--refit-each removes every column singly)].",
  'It has values such as "a", which regression cannot predict[: use --task classification, or --kind "y=number" to make them gaps].',
  'Too many for classes: merge some[ with --merge], or choose another column.',
  'The command has not been approved: serve --kind x (in /). If you trust it, approve it in the Model step[, or give it yourself with --command].',
  'Read as missing: "--" and "---".',
])('%s', (marked) => {
  const note = marked.replace(/[[\]]/g, '')
  expect(withFlags(messageOfNote(note))).toBe(note)
  expect(withoutRemedies(messageOfNote(note))).toBe(marked.replace(/\[.*?\]/g, ''))
})
