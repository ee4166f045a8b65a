/** How many characters the columns' headings can share. */
const room = 56

/** Where the classes' names are too long to head the columns, the rows are numbered and the columns take the numbers. */
export function confusionLabels(classes: string[]): { rows: string[]; columns: string[] } {
  const longest = Math.max(3, room / classes.length)
  if (classes.every(({ length }) => length <= longest)) return { rows: classes, columns: classes }
  const columns = classes.map((_, at) => `#${at + 1}`)
  return { rows: classes.map((name, at) => `${columns[at]} ${name}`), columns }
}
