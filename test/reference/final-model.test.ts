import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { winnow } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { describeWithShared, sharedPath } from '../support/shared.ts'
import { createWorkbench } from '../support/workbench.ts'

const hasIncome = { kind: 'row-filter', column: 'Income', comparison: '>=', value: '0' }

describeWithShared('`winnow model` for the linear learner', () => {
  test.each([
    ['gbsg', 'outcomes/gbsg.csv', { target: 'rfstime', event: 'status' }],
    ['singapore-auto', 'outcomes/singapore-auto.csv.gz', { target: 'Clm_Count', exposure: 'Exp_weights' }],
    // The reference ignores that patients repeat.
    ['arthritis', 'outcomes/arthritis.csv', { target: 'y', autoGroup: false }],
    [
      'credit_data',
      'league/credit_data.csv.gz',
      { target: 'Status', positiveClass: 'bad', repairs: [hasIncome] },
    ],
  ])(
    'has the coefficients and standard errors of lifelines or statsmodels on %s',
    async (name, file, setup) => {
      const { terms } = JSON.parse(readFileSync(sharedPath('outcomes', 'reference.json'), 'utf8'))[name]
      const columns = Object.keys(terms).filter((term) => term !== 'const')
      const path = join(scratchFolder(), 'model.winnow')
      const { call, workbench } = createWorkbench({ threads: 1 })
      const { source } = await call('project.create', { from: { file: sharedPath(file) }, path })
      const ignore = source.columns.filter(
        (column) => ![...columns, ...Object.values(setup)].includes(column),
      )
      await call('project.configure', { ...setup, ignore, learner: 'linear', shapley: 'off', level: 0.95 })
      await call('selection.start', {})
      await call('selection.finish', {})
      await workbench.close()

      const model = (await winnow(['model', path, '--json', '--threads', '1'])).json
      for (const [term, { value, standardError }] of Object.entries<Record<string, number>>(terms)) {
        const { estimate } =
          term === 'const' ? model.intercepts[0] : model.terms.find(({ column }) => column === term)
        expect(Math.abs(estimate.value / value - 1), term).toBeLessThan(1e-4)
        // The counts' dispersion is estimated, at 1.009.
        const tolerance = 'exposure' in setup ? 5e-3 : 1e-4
        expect(Math.abs((estimate.high - estimate.value) / 1.959964 / standardError - 1), term).toBeLessThan(
          tolerance,
        )
        if (Math.abs(value) > 3 * standardError && term !== 'const')
          expect(model.columns.find((one) => one.name === term).direction).toBe(value > 0 ? 'up' : 'down')
      }
    },
  )
})
