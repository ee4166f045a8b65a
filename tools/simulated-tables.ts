import {
  createRandom,
  randomIndex,
  randomNormal,
  randomPoisson,
  type Random,
} from '../src-main/compute/random.ts'
import { range, sigmoid } from '../src-main/compute/statistics.ts'

type Row = Record<string, string | number>

const pick = (random: Random, ...choices: string[]) => choices[randomIndex(random, choices.length)]

/** Income, debt, late payments, years employed and the home act. The card limit only echoes the income. */
function applicant(random: Random, row: number): Row {
  const age = 20 + randomIndex(random, 50)
  const employed = Math.floor((age - 18) * random() ** 2)
  const income = Math.exp(10.5 + 0.01 * employed + 0.45 * randomNormal(random))
  const debt = sigmoid(-0.9 + 0.8 * randomNormal(random))
  const late = randomPoisson(random, 0.7)
  const home = pick(random, 'rents', 'rents', 'mortgage', 'mortgage', 'owns')
  const risk =
    -1.9 -
    1.9 * (Math.log(income) - 10.6) +
    9 * Math.max(0, debt - 0.3) +
    0.8 * late -
    0.7 * Math.log1p(employed) +
    1.2 * Number(home === 'rents')
  return {
    applicant: `A${10_001 + row}`,
    age,
    sex: pick(random, 'female', 'male'),
    income: random() < 0.03 ? '' : 100 * Math.round(income / 100),
    card_limit: 500 * Math.ceil((income * Math.exp(0.5 * randomNormal(random))) / 4000),
    debt_ratio: debt.toFixed(2),
    late_payments: late,
    years_employed: employed,
    home,
    dependants: randomPoisson(random, 1),
    purpose: pick(random, 'car', 'furniture', 'repairs', 'study'),
    region: pick(random, 'north', 'south', 'east', 'west'),
    has_landline: pick(random, 'yes', 'no'),
    defaulted: random() < sigmoid(risk) ? 'yes' : 'no',
  }
}

/** Eight zones of twelve sensors each. Neighbouring zones read alike, and four sensors act. */
function batch(random: Random): Row {
  const readings: Record<string, number> = {}
  for (const quantity of range(12)) {
    const name = `${['heat', 'flow', 'damp', 'draught'][quantity % 4]}_${'abc'[Math.floor(quantity / 4)]}`
    let reading = randomNormal(random)
    for (const zone of range(8)) {
      reading = 0.8 * reading + 0.6 * randomNormal(random)
      readings[`${name}${zone + 1}`] = reading
    }
  }
  const { heat_a3: heat, heat_c7: cooling, flow_b5: flow, damp_a1: damp } = readings
  const strength =
    60 + 4 * heat - 2.5 * cooling + 3 * Math.tanh(1.5 * flow) - 2 * damp + 1.5 * randomNormal(random)
  const shown = Object.entries(readings).map(([name, value]) => [name, (50 + 10 * value).toFixed(1)] as const)
  return { ...Object.fromEntries(shown), strength: strength.toFixed(1) }
}

function customer(random: Random, row: number): Row {
  const contract = pick(random, 'monthly', 'monthly', 'one year', 'two years')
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
    region: pick(random, 'north', 'south', 'east', 'west'),
    newsletter: pick(random, 'yes', 'no'),
    churned: random() < sigmoid(risk) ? 'yes' : 'no',
  }
}

function policy(random: Random): Row {
  const age = 18 + randomIndex(random, 62)
  const power = Math.exp(4.4 + 0.35 * randomNormal(random))
  const area = pick(random, 'city', 'town', 'town', 'country')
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
    fuel: pick(random, 'petrol', 'diesel', 'electric'),
    colour: pick(random, 'black', 'white', 'grey', 'red', 'blue'),
    years_insured: years,
    claims: randomPoisson(random, 0.45 * years * Math.exp(risk)),
  }
}

function patient(random: Random): Row {
  const wait = (rate: number) => -Math.log(1 - random()) / rate
  const stage = 1 + randomIndex(random, 3)
  const marker = Math.exp(1.5 + 0.7 * randomNormal(random))
  const age = 35 + randomIndex(random, 50)
  const treatment = pick(random, 'standard', 'new')
  const clinic = pick(random, 'north', 'south', 'abroad')
  const risk =
    0.6 * (stage - 2) + 0.8 * (Math.log(marker) - 1.5) + 0.03 * (age - 60) - 0.7 * Number(treatment === 'new')
  const relapse = 40 * wait(Math.exp(risk)) ** (1 / 1.3)
  // One clinic loses its patients sooner, which shortens their follow-up and says nothing of their risk.
  const lost = Math.min(wait(clinic === 'abroad' ? 1 / 25 : 1 / 150), 72)
  return {
    age,
    sex: pick(random, 'female', 'male'),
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

function simulate(rows: number, draw: (random: Random, row: number) => Row): Row[] {
  const random = createRandom(1)
  return range(rows).map((row) => draw(random, row))
}

const csvOf = (rows: Row[], names = Object.keys(rows[0])): string =>
  [names, ...rows.map((row) => names.map((name) => row[name]))]
    .map((cells) => `${cells.join(',')}\n`)
    .join('')

/** The text of each simulated file of `examples`, by its name. */
export function simulatedTables(): Record<string, string> {
  const applicants = simulate(2200, applicant)
  const shortForm = ['applicant', 'income', 'debt_ratio', 'late_payments', 'years_employed', 'home']
  return {
    'credit.csv': csvOf(applicants.slice(0, 2000)),
    'credit-new.csv': csvOf(applicants.slice(2000), shortForm),
    'sensors.csv': csvOf(simulate(240, batch)),
    'churn.csv': csvOf(simulate(2000, customer)),
    'claims.csv': csvOf(simulate(3000, policy)),
    'survival.csv': csvOf(simulate(1200, patient)),
    'correlated.csv': csvOf(simulate(1000, plot)),
    'xor.csv': csvOf(
      simulate(400, (_, row) => ({
        switch_a: row & 1,
        switch_b: (row >> 1) & 1,
        light: (row ^ (row >> 1)) & 1,
      })),
    ),
  }
}
