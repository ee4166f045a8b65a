import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { cellText } from '../../src-main/table/columns.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { winnow } from '../support/cli.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { customers, finished } from './support.ts'

test('doubtful cells are marked by row and summed up, and every row comes out', async () => {
  const { score } = await finished(customers(1))
  const { added, warnings, predictions, rows } = await score(
    'plan,age\nbasic,forty\n,\nBasic,40\ngold,95\ngold,40k\ngold,40\nsee the note,\n',
  )
  expect(rows).toBe(7)
  expect(added.marks).toEqual([
    'age "forty": unreadable',
    expect.stringMatching(/^age: a gap.*; plan: a gap/),
    'plan "Basic": unknown category',
    'age "95": outside the training range',
    'age "40k": unreadable',
    null,
    expect.stringContaining('unknown category'),
  ])
  expect(warnings).toContain(
    '"age" has an unreadable cell in 2 rows (rows 0, 4): "forty" and "40k". The model takes them as gaps.',
  )
  expect(warnings.join()).toContain('It knows "basic"')
  expect(warnings.join()).toContain('training range, 20 to 60')
  expect(Math.abs(predictions[5][0] - 110)).toBeLessThan(2)
  await expect(score({ age: ['forty', 'fifty'], plan: ['A', 'B'] })).rejects.toThrow('the same prediction')
  expect((await score({ AGE: [40], Plan: ['gold'] })).predictions).toEqual([predictions[5]])
  await expect(score({ aged: [40], plan: ['gold'] })).rejects.toThrow(
    'lacks "age", which the model needs. Did you mean "aged"?',
  )
})

test('a column that the model does not read cannot block it', async () => {
  const repairs = [{ kind: 'valid-range', column: 'idle', min: -9, max: 9 }]
  const { score } = await finished(customers(1), { repairs })
  const { predictions } = await score('age,plan\n30,gold\n')
  const others = 'joined,age,fee,idle,plan,name\n01/02/2025,30,"1,250",none at all,gold,José\n'
  expect((await score(others)).predictions).toEqual(predictions)
  expect((await score(Buffer.from(others, 'latin1'))).predictions).toEqual(predictions)
  await expect(score(Buffer.from('age,plan\n30,göld\n', 'latin1'))).rejects.toThrow(/encoding/)
})

test('text is carried through as it is, or not at all', async () => {
  const { score } = await finished(customers(1))
  const western = Buffer.from('ref,AGE,plan,name,größe\n007,30,gold,José,1\n', 'latin1')
  const { preview, names, warnings } = await score(western)
  expect(names).toEqual(['ref', 'age', 'plan'])
  expect(preview.rows[0].slice(0, preview.carried)).toEqual(['007', '30', 'gold'])
  expect(warnings).toEqual([expect.stringMatching(/^Left out.*encoding.*"name"/)])
  await expect(score(western, { ids: ['name'] })).rejects.toThrow(/encoding/)
  const told = await score(western, { ids: ['name', 'AGE'], reading: { encoding: 'windows-1252' } })
  expect(told.added).toMatchObject({ name: ['José'], AGE: ['30'] })
})

test('cells are read and repaired as the first file’s were, even in a file of one row', async () => {
  const { age, plan, y } = customers(2)
  const table = {
    weight: age.map((value, row) => `${row % 20 ? value : 999} kg`),
    zip: plan.map((one, row) => (one === 'gold' ? '01234' : ['NA', 'UK', 'DE'][row % 3])),
    y,
  }
  const repairs = [{ kind: 'missing-codes', column: 'weight', codes: ['999'] }]
  const { score } = await finished(table, { repairs }, ['weight', 'zip'])
  const whole = await score(table)
  expect(whole.warnings).toEqual([])
  for (const row of [0, table.zip.indexOf('NA'), table.zip.indexOf('01234')]) {
    const alone = await score({ zip: [table.zip[row]], weight: [table.weight[row]] })
    expect(alone).toMatchObject({ predictions: [whole.predictions[row]], warnings: [] })
  }
  const { added, predictions } = await score({
    zip: [1234, 1234, 1234],
    weight: ['40 kg', '40 lb', '999 kg'],
  })
  expect(added.marks).toEqual([null, 'weight "40 lb": unreadable', null])
  expect(predictions[2]).toEqual(predictions[1])
})

test('a decimal mark is settled by the whole file, then by the first, and else asked about', async () => {
  const lines = range(200).map((row) => `${row * 10},5;${(row * 7) % 10};${row * 10 + (row % 3)}`)
  const { score } = await finished(`x;idle;y\n${lines.join('\n')}`, { task: 'regression' }, ['x'])
  const first = async (text, request) =>
    Math.round((await score(text, request)).predictions[0][0] / 100) * 100
  expect(await first('x\n1.500\n')).toBe(1500)
  expect(await first('x\n1,500\n')).toBe(0)
  // The cell that settles it comes in a later block.
  expect(await first(`x;a;b;c\n${'1,500;;;\n'.repeat(30_000)}2.25;;;\n`)).toBe(1500)
  await expect(first('id\tx\n1\t1,500\n')).rejects.toMatchObject({ code: 'ambiguous-file' })
  expect(await first('id\tx\n1\t1,500\n', { reading: { decimal: '.' } })).toBe(1500)
})

test('the command gives every row as JSON and as Excel, with its id', async () => {
  const [path, out] = ['first.winnow', 'scored.xlsx'].map((name) => join(scratchFolder(), name))
  const { call, score } = await finished(customers(1), {}, undefined, path)
  const rows = { plan: ['gold', 'basic'], id: ['007', '=1+1'], age: [30, 'forty'] }
  const { predictions, warnings } = await score(rows)
  await call('project.close', {})
  const { json } = await winnow(['score', path, csvFile(rows), '--id', 'id', '--out', out, '--json'])
  expect(json).toMatchObject({ classes: null, predictions, warnings })
  const { columns } = (await readTableFile(out)).table
  expect(columns.map(({ name }) => name)).toEqual([
    'id',
    'predicted y',
    'y low (90%)',
    'y high (90%)',
    'marks',
  ])
  expect([0, 1].map((row) => cellText(columns[0], row))).toEqual(rows.id)
  expect([...columns[1].values]).toEqual(predictions.flat())
})
