import { range } from '../../src-main/compute/statistics.ts'

function encode(values) {
  if (!values.some((value) => typeof value === 'string'))
    return { levels: null, values: Float64Array.from(values) }
  const levels = [...new Set(values.filter((value) => value !== null))].sort()
  return {
    levels,
    values: Float64Array.from(values, (value) => (value === null ? NaN : levels.indexOf(value))),
  }
}

/** A `Dataset` from plain arrays. Strings make a category, or classes. */
export function datasetOf(columns, target, extras = {}) {
  const { levels: classes, values } = encode(target)
  const names = Object.keys(columns)
  return {
    rows: target.length,
    tableRows: Int32Array.from(range(target.length)),
    features: names.map((name) => ({ name, column: name, datePart: null, ...encode(columns[name]) })),
    variables: names.map((name, index) => ({ name, features: [index] })),
    target: { name: 'y', task: classes ? 'classification' : 'regression', classes, values },
    weights: null,
    groups: null,
    times: null,
    ...extras,
  }
}
