import { z } from 'zod'

/** Something that the analyst can do, named by its meaning. */
export const remedySchema = z.object({
  remedy: z.enum([
    'choose-encoding',
    'choose-delimiter',
    'choose-sheet',
    'skip-lines',
    'set-header-rows',
    'keep-totals',
    'read-as-written',
    'first-row-is-names',
    'first-row-is-data',
    'choose-decimal-mark',
    'choose-date-order',
    'set-kind',
    'mark-missing',
    'set-valid-range',
    'merge-classes',
    'choose-target',
    'set-task',
    'choose-positive-class',
    'choose-exposure',
    'order-grades',
    'choose-event',
    'choose-event-value',
    'set-horizon',
    'add-target',
    'filter-rows',
    'include-column',
    'ignore-column',
    'group-rows',
    'no-group',
    'order-by-time',
    'order-is-time',
    'test-on',
    'no-limit',
    'sample-rows',
    'set-shapley',
    'refit-each',
    'race',
    'save-selection',
    'wrap-file',
    'wrap-command',
    'map-input',
    'fill-missing-text',
    'choose-rows',
    'explain-image',
    'explain-text',
    'set-block',
    'set-mask',
    'export-unchanged',
    'copy-project',
  ]),
  column: z.string().optional(),
  value: z.string().optional(),
})
export type Remedy = z.infer<typeof remedySchema>

export const remedy = (name: Remedy['remedy'], facts?: Omit<Remedy, 'remedy'>): Remedy => ({
  remedy: name,
  ...facts,
})

const clauseSchema = z.array(z.union([z.string(), remedySchema]))
export type Clause = z.infer<typeof clauseSchema>

/** An error, note, notice or finding. One that offers no remedy is a plain string. */
export const messageSchema = z.union([z.string(), z.strictObject({ clauses: z.array(clauseSchema) })])
export type Message = z.infer<typeof messageSchema>

/**
 * Writes a message. Square brackets enclose a clause that offers remedies, and the rest must read well without
 * it: message`"x" is left out[ (${remedy('include-column')} puts it back)].` Messages nest outside brackets.
 */
export function message(literals: TemplateStringsArray, ...values: (Message | Remedy | number)[]): Message {
  const clauses: Clause[] = [[]]
  const add = (part: Clause[number]) => part && clauses[clauses.length - 1].push(part)
  literals.forEach((literal, at) => {
    literal.split(/[[\]]/).forEach((text, brackets) => {
      if (brackets > 0) clauses.push([])
      add(text)
    })
    const value = values[at] ?? ''
    if (typeof value !== 'object') add(String(value))
    else if ('clauses' in value) clauses.push(...value.clauses, [])
    else add(value)
  })
  const parts = clauses.flat()
  return parts.every((part) => typeof part === 'string') ? parts.join('') : { clauses }
}

/** `nameOf` gives a front end's own flag or control. Where it has none, the clause is left out. */
export function wordMessage(message: Message, nameOf: (remedy: Remedy) => string | undefined): string {
  if (typeof message === 'string') return message
  return message.clauses
    .map((clause) => clause.map((part) => (typeof part === 'string' ? part : nameOf(part))))
    .flatMap((words) => (words.includes(undefined) ? [] : words))
    .join('')
}

/** The facts alone, for the report and the log. */
export const withoutRemedies = (message: Message): string => wordMessage(message, () => undefined)
