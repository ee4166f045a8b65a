import { configure } from './project.svelte.ts'

/** Null makes the column free. */
export const setCost = (column: string, cost: number | null): Promise<boolean> =>
  configure(({ costs }) => ({
    costs: [
      ...costs.filter((other) => other.column !== column),
      ...(cost === null ? [] : [{ column, cost }]),
    ],
  }))
