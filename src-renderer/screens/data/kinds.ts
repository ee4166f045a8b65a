import type { ColumnKind, Reading } from '../../../src-shared/reading.ts'

export const withKind = (reading: Reading, column: string, kind: ColumnKind): Reading => ({
  ...reading,
  kinds: [...(reading.kinds ?? []).filter((other) => other.column !== column), { column, kind }],
})
