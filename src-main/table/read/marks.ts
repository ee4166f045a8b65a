const words = (list: string) => new Set(list.split('|'))

/** Stands for a workbook's formula that has no saved result. */
export const unsavedFormula = '=…'

/** Nobody names a category so. */
const sureMarks = words(
  '|?|??|n/a|#n/a|#na|n.a.|n.a|n/d|n.d.|k.a.|k. a.|nan|-nan|nat|null|(null)|<null>|<na>|\\n|(blank)|' +
    '#div/0!|#value!|#ref!|#num!|#name?|#null!|#nv|#wert!|.|..|...|--|---|–|—|' +
    unsavedFormula,
)

/** A gap among numbers or dates, but perhaps a real category: Namibia, no insurance, a blood group's sign. */
const doubtfulMarks = words('na|-|none|nil|missing')

export const isSureMark = (text: string): boolean => text.length < 8 && sureMarks.has(text.toLowerCase())

export const isMissingMark = (text: string): boolean =>
  isSureMark(text) || (text.length < 8 && doubtfulMarks.has(text.toLowerCase()))

const yes = words('1|true|t|yes|y|on|ja|wahr|oui|vrai|sí|si|verdadero')
const no = words('0|false|f|no|n|off|nein|falsch|non|faux|falso')

export const truthWords = [...no, ...yes]

/** Undefined for a text that says neither yes nor no. */
export function truthOf(text: string): boolean | undefined {
  const lowered = text.toLowerCase()
  return yes.has(lowered) ? true : no.has(lowered) ? false : undefined
}

/** A category's name as a number, with yes as 1 and no as 0. NaN for any other word. */
export const numberOfLevel = (level: string): number => Number(truthOf(level) ?? level)

/** Whether a doubtful mark is a gap, judged by the column's other categories. */
export function isGapAmong(mark: string, others: readonly string[]): boolean {
  if (others.every((level) => truthOf(level) !== undefined)) return others.length > 1
  if (mark === '-') return !others.includes('+')
  if (mark === 'NA')
    return !(others.every((level) => /^[A-Z]{2,5}$/.test(level)) && others.some(({ length }) => length === 2))
  return mark === 'na'
}
