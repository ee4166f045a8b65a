import { expect } from 'vitest'
import { range } from '../../src-main/compute/statistics.ts'
import { sampleOf, sortedFeatures } from '../../src-main/learners/sample.ts'
import { fitSmooth } from '../../src-main/learners/smooth/fit.ts'
import { parametersOf, predictTestRows } from '../../src-main/learners/smooth/method.ts'
import { objectiveOf } from '../../src-main/learners/smooth/objective.ts'
import { descend } from '../../src-main/learners/smooth/solve.ts'
import { readSourceFile, readTable } from '../../src-main/table/read/index.ts'
import { build } from './tables.ts'

/** Fits the linear learner with no penalty, and compares its coefficients with `expected` to a relative 1e-4. */
export async function expectCoefficients(path: string, setup, expected: Record<string, number>) {
  const { table } = await readTable(await readSourceFile(path), {})
  const used = [...Object.keys(expected), ...Object.values(setup)]
  const ignore = table.columns.map(({ name }) => name).filter((name) => !used.includes(name))
  const data = build(table, { ...setup, ignore }).dataset
  const rows = Int32Array.from(range(data.rows))
  const sample = sampleOf(data, { train: rows, test: rows })
  const features = sortedFeatures(data, range(data.variables.length))
  const fit = fitSmooth(sample, features, 0)
  const free = { ...fit, target: objectiveOf(sample).target, variances: fit.variances.map(() => 1e12) }
  const parameters = parametersOf(sample, features, { ...fit, ...descend(free, fit.coefficients, 1e-11) })
  const found = { const: parameters.base[0] }
  features.forEach((feature, place) => {
    const { slopes, centre } = parameters.terms[place] as { slopes: number[]; centre: number }
    found[data.features[feature].name] = slopes[0]
    found.const -= slopes[0] * centre
  })
  for (const [name, value] of Object.entries(expected))
    expect(Math.abs(found[name] / value - 1), name).toBeLessThan(1e-4)
  return { data, predictions: predictTestRows(sample, features, parameters) }
}
