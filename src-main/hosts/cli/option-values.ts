import { InvalidArgumentError } from 'commander'
import Papa from 'papaparse'
import type { z } from 'zod'

/** Comma-separated, and the option may be repeated. An item that holds a comma goes in double quotes. */
export function parseList(text: string, earlier: string[] = []): string[] {
  const [items = []] = Papa.parse<string[]>(text, { delimiter: ',' }).data
  return [...earlier, ...items.map((item) => item.trim()).filter((item) => item !== '')]
}

export function toNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError(`"${text}" is not a number.`)
  return Number(text)
}

/** A number that the API's own schema allows. */
export const parseNumber =
  (schema: z.ZodType) =>
  (text: string): number => {
    const { error } = schema.safeParse(toNumber(text))
    if (error) throw new InvalidArgumentError(`${error.issues[0].message}.`)
    return Number(text)
  }

/** `A-B`, counted from 0 with both ends included, or one row. */
export function parseRowRange(text: string): { first: number; last: number } {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? []
  if (first === undefined || Number(last) < Number(first)) {
    throw new InvalidArgumentError('Give the first and the last row, counted from 0, as in 0-19.')
  }
  return { first: Number(first), last: Number(last) }
}

/** For a repeatable option written `LEFT=RIGHT`. */
export const parsePairs =
  <Item>(make: (left: string, right: string) => Item) =>
  (text: string, earlier: Item[] = []): Item[] => {
    const at = text.lastIndexOf('=')
    if (at < 1) throw new InvalidArgumentError('Write a name, "=" and a value.')
    return [...earlier, make(text.slice(0, at), text.slice(at + 1))]
  }

/** For a repeatable option written `LEFT=RIGHT,LEFT=RIGHT`. */
export const parsePairList =
  <Item>(make: (left: string, right: string) => Item) =>
  (text: string, earlier: Item[] = []): Item[] =>
    parseList(text).reduce((items, pair) => parsePairs(make)(pair, items), earlier)
