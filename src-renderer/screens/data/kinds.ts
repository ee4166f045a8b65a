import type { ColumnKind, Reading } from '../../../src-shared/reading.ts'

/** Null leaves the column's kind to be worked out from the file. */
export function withKind(
  { kinds = [], ...reading }: Reading,
  column: string,
  kind: ColumnKind | null,
): Reading {
  const named = [...kinds.filter((other) => other.column !== column), ...(kind ? [{ column, kind }] : [])]
  return named.length > 0 ? { ...reading, kinds: named } : reading
}
