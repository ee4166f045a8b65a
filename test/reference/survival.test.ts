import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { score } from '../../src-main/evaluation/scores.ts'
import { readSourceFile, readTable } from '../../src-main/table/read/index.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'
import { build } from '../support/tables.ts'
import { expectCoefficients } from '../support/unpenalised.ts'
import { createWorkbench } from '../support/workbench.ts'

const gbsg = sharedPath('outcomes', 'gbsg.csv')
const followUp = { target: 'rfstime', event: 'status' }
const jsonAt = (...parts: string[]) => JSON.parse(readFileSync(sharedPath(...parts), 'utf8'))
const tableAt = async (path: string) => (await readTable(await readSourceFile(path), {})).table

describeWithShared('survival', () => {
  test('Cox regression and Harrell’s C match lifelines', async () => {
    const { terms, concordance } = jsonAt('outcomes', 'reference.json').gbsg
    const values = Object.fromEntries(Object.keys(terms).map((name) => [name, terms[name].value]))
    const { data, predictions } = await expectCoefficients(gbsg, followUp, values)
    expect(score('concordance', data, predictions)).toBeCloseTo(concordance, 5)
  })

  test('the selection keeps nodes and pgr, and never sees the patient’s number', async () => {
    const { call } = createWorkbench()
    const setup = { ...followUp, shapley: 'off' } as const
    const { study } = await call('project.create', { from: { file: gbsg }, setup })
    expect(study?.variables).not.toContain('pid')
    await call('selection.start', {})
    await call('selection.run', { until: 'recommendation' })
    const { holdout } = await call('selection.finish', {})
    expect(holdout?.kept).toEqual(expect.arrayContaining(['nodes', 'pgr']))
  })

  test.each([
    ['gbsg.csv', 'status', 'Is "rfstime" a follow-up time'],
    ['gbsg.csv', 'rfstime', 'Is "rfstime" a follow-up time'],
    ['singapore-auto.csv.gz', 'Clm_Count', 'Is "Exp_weights" the exposure'],
  ])('%s is asked about, with the target %s alone', async (name, target, question) => {
    const table = await tableAt(sharedPath('outcomes', name))
    expect(() => build(table, { target })).toThrow(question)
  })

  test('no table of the league is asked about, nor one with a plain time', async () => {
    const league = Object.entries(jsonAt('league', 'peers.json')).map(([name, { target }]) => [
      sharedPath('league', `${name}.csv.gz`),
      target,
    ])
    expect(league).toHaveLength(12)
    for (const [path, target] of [...league, [sharedPath('outcomes', 'arthritis.csv'), 'y']])
      expect(build(await tableAt(path), { target }).dataset.target.name).toBe(target)
  })
})
