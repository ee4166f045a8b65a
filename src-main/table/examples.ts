import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { badRequest } from '../../src-shared/errors.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { packagePath } from '../compute/locations.ts'
import type { SourceFile } from './read/grid.ts'
import { quoted, suggestion } from './wording.ts'

export interface Example {
  id: string
  title: string
  description: string
  /** Null for a simulated table. */
  credit: string | null
  setup: Partial<Setup>
}

export const examples: Example[] = [
  {
    id: 'credit',
    title: 'A credit form',
    description: 'Which questions does a loan form need? Simulated applicants, and whether they repaid.',
    credit: null,
    setup: { target: 'defaulted' },
  },
  {
    id: 'churn',
    title: 'Customer churn',
    description:
      'Who cancels a subscription? Simulated customers, with columns that matter, cover for each other or are noise.',
    credit: null,
    setup: { target: 'churned' },
  },
  {
    id: 'penguins',
    title: 'Palmer penguins',
    description: 'Real field measurements of 344 penguins. How few of them still tell three species apart?',
    credit:
      'Collected by Kristen Gorman and the Palmer Station Antarctica LTER (CC0), by way of vega-datasets.',
    setup: { target: 'Species' },
  },
  {
    id: 'claims',
    title: 'Motor claims',
    description:
      'What drives the number of claims? Simulated policies, each in force for its own part of a year.',
    credit: null,
    setup: { target: 'claims', exposure: 'years_insured' },
  },
  {
    id: 'survival',
    title: 'Survival: time to relapse',
    description:
      'What brings a relapse sooner? Simulated patients, many of whom left the study before they had one.',
    credit: null,
    setup: { target: 'months_followed', event: 'relapsed' },
  },
  {
    id: 'sensors',
    title: 'A wide table of sensors',
    description: 'Which of 96 sensors foretell the strength of a batch? Simulated readings of a kiln.',
    credit: null,
    setup: { target: 'strength' },
  },
  {
    id: 'correlated',
    title: 'Correlated columns',
    description:
      'Three sensors read the same thing. Each gets credit, yet any one of them can go at almost no cost.',
    credit: null,
    setup: { target: 'yield' },
  },
  {
    id: 'xor',
    title: 'XOR',
    description: 'Two switches that say nothing alone and everything together.',
    credit: null,
    setup: { target: 'light' },
  },
]

export const examplesFolder = packagePath('examples')

export async function exampleFile(id: string): Promise<SourceFile> {
  const ids = examples.map((example) => example.id)
  if (!ids.includes(id)) throw badRequest(`There is no example ${quoted(id)}. ${suggestion(id, ids)}`)
  const name = `${id}.csv`
  return { name, bytes: await readFile(join(examplesFolder, name)) }
}
