import { readFile } from 'node:fs/promises'
import { badRequest } from '../../src-shared/errors.ts'
import type { Setup } from '../../src-shared/setup.ts'
import { packagePath } from '../compute/locations.ts'
import { createRandom, randomIndex, randomNormal, randomPoisson, type Random } from '../compute/random.ts'
import { range, sigmoid } from '../compute/statistics.ts'
import type { SourceFile } from './read/grid.ts'
import { quoted, suggestion } from './wording.ts'

type Row = Record<string, string | number>

export interface Example {
  id: string
  title: string
  description: string
  /** Null for a generated table. */
  credit: string | null
  setup: Partial<Setup>
}

export const examples: Example[] = [
  {
    id: 'churn',
    title: 'Customer churn',
    description:
      'Who cancels a subscription? Made-up customers, with columns that matter, cover for each other or are noise.',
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

function customer(random: Random, row: number): Row {
  const pick = (...choices: string[]) => choices[randomIndex(random, choices.length)]
  const contract = pick('monthly', 'monthly', 'one year', 'two years')
  const tenure = 1 + randomIndex(random, 72)
  const fee = 25 + 80 * random()
  const calls = Math.floor(-1.6 * Math.log(1 - random()))
  const usage = Math.exp(2.5 + 0.6 * randomNormal(random))
  const monthly = Number(contract === 'monthly')
  const risk =
    -2.2 + 2.2 * monthly - 0.06 * (tenure - 30) + 0.7 * (calls - 1) + (0.02 + 0.05 * monthly) * (fee - 65)
  return {
    customer_id: `C${10_001 + row}`,
    contract,
    tenure_months: tenure,
    monthly_fee: fee.toFixed(2),
    total_billed: (fee * tenure * (0.95 + 0.1 * random())).toFixed(2),
    support_calls: calls,
    support_minutes: Math.round(calls * (5 + 8 * random())),
    usage_gb: random() < 0.04 ? '' : usage.toFixed(1),
    age: 18 + randomIndex(random, 60),
    region: pick('north', 'south', 'east', 'west'),
    newsletter: pick('yes', 'no'),
    churned: random() < sigmoid(risk) ? 'yes' : 'no',
  }
}

function policy(random: Random): Row {
  const pick = (...choices: string[]) => choices[randomIndex(random, choices.length)]
  const age = 18 + randomIndex(random, 62)
  const power = Math.exp(4.4 + 0.35 * randomNormal(random))
  const area = pick('city', 'town', 'town', 'country')
  const bonus = randomIndex(random, 10)
  const years = random() < 0.5 ? 1 : Math.ceil(100 * random()) / 100
  const risk =
    1.3 * Math.exp((18 - age) / 8) + 0.9 * Math.log(power / 80) + 0.7 * Number(area === 'city') - 0.13 * bonus
  return {
    driver_age: age,
    engine_kw: Math.round(power),
    vehicle_value: 100 * Math.round(2.2 * power * Math.exp(0.3 * randomNormal(random))),
    area,
    no_claim_years: bonus,
    fuel: pick('petrol', 'diesel', 'electric'),
    colour: pick('black', 'white', 'grey', 'red', 'blue'),
    years_insured: years,
    claims: randomPoisson(random, 0.45 * years * Math.exp(risk)),
  }
}

function patient(random: Random): Row {
  const pick = (...choices: string[]) => choices[randomIndex(random, choices.length)]
  const wait = (rate: number) => -Math.log(1 - random()) / rate
  const stage = 1 + randomIndex(random, 3)
  const marker = Math.exp(1.5 + 0.7 * randomNormal(random))
  const age = 35 + randomIndex(random, 50)
  const treatment = pick('standard', 'new')
  const clinic = pick('north', 'south', 'abroad')
  const risk =
    0.6 * (stage - 2) + 0.8 * (Math.log(marker) - 1.5) + 0.03 * (age - 60) - 0.7 * Number(treatment === 'new')
  const relapse = 40 * wait(Math.exp(risk)) ** (1 / 1.3)
  // One clinic loses its patients sooner, which shortens their follow-up and says nothing of their risk.
  const lost = Math.min(wait(clinic === 'abroad' ? 1 / 25 : 1 / 150), 72)
  return {
    age,
    sex: pick('female', 'male'),
    stage,
    tumour_mm: Math.round(11 * stage * Math.exp(0.3 * randomNormal(random))),
    marker: marker.toFixed(1),
    bmi: (26 + 4 * randomNormal(random)).toFixed(1),
    treatment,
    clinic,
    months_followed: Math.ceil(10 * Math.min(relapse, lost)) / 10,
    relapsed: relapse <= lost ? 'yes' : 'no',
  }
}

function plot(random: Random): Row {
  const [warmth, water, ...errors] = range(7).map(() => randomNormal(random))
  const sensor = (error: number) => (20 + 3 * warmth + 0.5 * error).toFixed(2)
  return {
    sensor_a: sensor(errors[0]),
    sensor_b: sensor(errors[1]),
    sensor_c: sensor(errors[2]),
    water: (50 + 10 * water).toFixed(1),
    noise: errors[3].toFixed(2),
    yield: (40 + 6 * warmth + 3 * water + 1.5 * errors[4]).toFixed(2),
  }
}

const generators: Record<string, { rows: number; row: (random: Random, row: number) => Row } | undefined> = {
  churn: { rows: 2000, row: customer },
  claims: { rows: 3000, row: policy },
  survival: { rows: 1200, row: patient },
  correlated: { rows: 1000, row: plot },
  xor: {
    rows: 400,
    row: (_, row) => ({ switch_a: row & 1, switch_b: (row >> 1) & 1, light: (row ^ (row >> 1)) & 1 }),
  },
}

export async function exampleFile(id: string): Promise<SourceFile> {
  const ids = examples.map((example) => example.id)
  if (!ids.includes(id)) throw badRequest(`There is no example ${quoted(id)}. ${suggestion(id, ids)}`)
  const name = `${id}.csv`
  const generator = generators[id]
  if (!generator) return { name, bytes: await readFile(packagePath('resources', 'examples', name)) }
  const random = createRandom(1)
  const rows = range(generator.rows).map((row) => generator.row(random, row))
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(',')}\n`)
  return { name, bytes: Buffer.from(lines.join('')) }
}
