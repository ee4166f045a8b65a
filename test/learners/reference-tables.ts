import { readFileSync } from 'node:fs'
import { buildDataset } from '../../src-main/table/build-dataset.ts'
import { readTableFile } from '../../src-main/table/read/index.ts'
import { packagePath } from '../../src-main/compute/locations.ts'
import { defaultSetup } from '../../src-shared/setup.ts'

const setups = {
  'pima-diabetes': { target: 'Outcome' },
  wine: { target: 'class', task: 'classification' },
  'auto-mpg': { target: 'mpg', ignore: ['car_name'] },
  concrete: { target: 'strength' },
  adult: { target: 'income' },
  arrhythmia: { target: 'class', task: 'classification' },
  madelon: { target: 'class' },
}

export async function referenceDataset(name) {
  const file = packagePath('..', 'shared', 'data', name === 'madelon' ? 'madelon.csv.gz' : `${name}.csv`)
  const { table } = await readTableFile(file)
  return buildDataset(table, { ...defaultSetup, ...setups[name] }).dataset
}

/** A table of the league, with all its rows. */
export async function leagueDataset(name) {
  const pathOf = (file) => packagePath('..', 'shared', 'league', file)
  const { target } = JSON.parse(readFileSync(pathOf('peers.json'), 'utf8'))[name]
  const { table } = await readTableFile(pathOf(`${name}.csv.gz`))
  return buildDataset(table, { ...defaultSetup, target, ignore: ['third'] }).dataset
}
