import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { simulatedTables } from '../../tools/simulated-tables.ts'
import { winnow } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

const textOf = (...parts) => readFileSync(packagePath(...parts), 'utf8')

const commandsOf = (page) =>
  [...page.matchAll(/^(?:winnow|node bin\/winnow\.js) (.+)$/gm)].map(([, line]) => line.split(/ +/))

/** Runs a page's commands in an empty folder, and gives what they printed. */
async function follow(page) {
  const folder = scratchFolder()
  let printed = ''
  for (const words of [['examples'], ...commandsOf(page)]) {
    const { status, stdout, stderr } = await winnow(words, {}, folder)
    expect(status, stderr).toBe(0)
    if (words.includes('--out')) expect(statSync(join(folder, words.at(-1))).size).toBeGreaterThan(1000)
    printed += stdout
  }
  return printed
}

test.each([
  [
    'credit-form',
    'income, debt_ratio, late_payments, years_employed, home',
    /Higher income lowers the chance/,
  ],
  ['survival-study', 'age, stage, marker, treatment', /Hazard ratio/],
  ['sensors', 'heat_a3, damp_a1, flow_b5, heat_c7', /heat_a3 .* heat_a[24]/],
])('the commands of the guide %s keep the columns that act', async (name, acting, finding) => {
  const page = textOf('docs', 'guides', `${name}.md`)
  const printed = await follow(page)
  expect(printed).toContain(`Kept: ${acting}\n`)
  expect(printed).toMatch(finding)
  expect(/Winnow keeps ([^.]+)/.exec(page)[1].match(/(?<=`)\w+(?=`)/g)).toEqual(acting.split(', '))
})

test("the README's commands are the credit guide's, with fewer options", () => {
  const guide = commandsOf(textOf('docs', 'guides', 'credit-form.md'))
  const shown = commandsOf(textOf('README.md'))
  expect(shown.map(([command]) => command)).toEqual(['select', 'report', 'score'])
  for (const words of shown)
    expect(guide.find(([command]) => command === words[0])).toEqual(expect.arrayContaining(words))
})

test('the shipped tables are what the seeded script simulates', () => {
  for (const [name, text] of Object.entries(simulatedTables())) expect(textOf('examples', name)).toBe(text)
})

test('copying the examples replaces no file, and names a place that cannot take them', async () => {
  const folder = scratchFolder()
  const own = join(folder, 'credit.csv')
  writeFileSync(own, 'mine')
  await winnow(['examples', folder])
  expect(readdirSync(folder)).toEqual(readdirSync(packagePath('examples')))
  expect(readFileSync(own, 'utf8')).toBe('mine')
  expect(await winnow(['examples', own])).toMatchObject({ status: 2, stderr: expect.stringContaining(own) })
})
