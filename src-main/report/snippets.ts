/** Python and R both read every escape that JSON writes. What cannot be seen is escaped too, or a copy may lose it. */
const stringLiteral = (name: string) =>
  JSON.stringify(name).replace(
    /(?=[\u0080-\uFFFF])[\p{Cc}\p{Cf}\p{Z}]/gu,
    (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

const sqlIdentifier = (name: string) => `"${name.replaceAll('"', '""')}"`

const lines = (items: string[], indent: string) => items.map((item) => indent + item).join(',\n')

/** R's readers take the padding off a name, unless it is quoted. */
function rSnippet(columns: string[]): string {
  const names = `c(\n${lines(columns.map(stringLiteral), '  ')}\n)`
  const reading = '# Read the table with check.names = FALSE'
  return columns.some((name) => name !== name.trim())
    ? `${reading}, and then set names(data) <- trimws(names(data)).\nkept <- trimws(${names})`
    : `${reading}.\nkept <- ${names}`
}

/** The columns, as their file spells them, as a list in each language. */
export const snippetsFor = (columns: string[]) => ({
  python: `kept = [\n${lines(columns.map(stringLiteral), '    ')},\n]`,
  r: rSnippet(columns),
  sql: `SELECT\n${lines(columns.map(sqlIdentifier), '  ')}\nFROM your_table;`,
})
