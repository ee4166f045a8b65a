// Python and R both read every escape that JSON writes.
const stringLiteral = (name: string) => JSON.stringify(name)
const sqlIdentifier = (name: string) => `"${name.replaceAll('"', '""')}"`

const lines = (items: string[], indent: string) => items.map((item) => indent + item).join(',\n')

/** The columns as a list in each language. */
export const snippetsFor = (columns: string[]) => ({
  python: `kept = [\n${lines(columns.map(stringLiteral), '    ')},\n]`,
  r: `kept <- c(\n${lines(columns.map(stringLiteral), '  ')}\n)`,
  sql: `SELECT\n${lines(columns.map(sqlIdentifier), '  ')}\nFROM your_table;`,
})
