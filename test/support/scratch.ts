import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Papa from 'papaparse'

const root = mkdtempSync(join(tmpdir(), 'winnow-test-'))
process.on('exit', () => rmSync(root, { recursive: true, force: true }))

export const scratchFolder = () => mkdtempSync(join(root, 'case-'))

export function scratchFile(name, contents) {
  const path = join(scratchFolder(), name)
  writeFileSync(path, contents)
  return path
}

/** A CSV file from an object of columns. */
export function csvFile(columns, name = 'table.csv') {
  const fields = Object.keys(columns)
  const data = columns[fields[0]].map((_, row) => fields.map((field) => columns[field][row]))
  return scratchFile(name, Papa.unparse({ fields, data }))
}
