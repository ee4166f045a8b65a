import { range, softmaxRows } from '../../src-main/compute/statistics.ts'
import { cellAt } from '../../src-main/cxplain/cells.ts'

/** A `Table` from plain arrays. Strings make a category, and null is a gap. */
export function tableOf(arrays) {
  const columns = Object.entries(arrays).map(([name, cells]) => {
    if (!cells.some((cell) => typeof cell === 'string'))
      return { kind: 'number', name, values: Float64Array.from(cells, (cell) => cell ?? NaN) }
    const levels = [...new Set(cells.filter((cell) => cell !== null))]
    return { kind: 'category', name, levels, codes: Int32Array.from(cells, (cell) => levels.indexOf(cell)) }
  })
  return { rows: Object.values(arrays)[0].length, columns }
}

/** A model that applies `rule` to each row's cells, and keeps the rows that it was given. With classes, `rule` gives logits. */
export function modelOf(inputs, rule, classes = null) {
  const batches = []
  return {
    fingerprint: String(rule),
    inputs,
    classes,
    batches,
    async predict({ rows, columns }) {
      const records = range(rows).map((row) =>
        Object.fromEntries(columns.map((column) => [column.name, cellAt(column, row)])),
      )
      batches.push(records)
      const outputs = Float64Array.from(records.flatMap(rule))
      if (!classes) return { values: outputs, logits: null }
      return { values: softmaxRows(outputs.slice(), classes.length), logits: outputs }
    },
    async close() {},
  }
}

export const eachColumn = (names) => names.map((name) => ({ name, columns: [name] }))

export const everyRowOf = (table) => ({ table, rows: range(table.rows), weightOf: () => 1, seed: 0 })

export const measurementOf = (table, subject, model, labels, more = {}) => ({
  table,
  tableKey: 'test',
  labels: Float64Array.from(labels),
  model,
  masker: subject.maskerFor(table),
  loss: model.classes ? 'cross-entropy' : 'squared',
  unit: 1,
  joint: false,
  ...more,
})
