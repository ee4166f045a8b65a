import { createContext } from 'svelte'
import type { ResultOf } from '../../src-shared/api/index.ts'
import type { Query } from './query.svelte.ts'

/** The open project's saved results, which the path and several screens all show. */
export interface Results {
  ranking: Query<ResultOf<'importance.get'>>
  selection: Query<ResultOf<'selection.get'>>
  explanation: Query<ResultOf<'cxplain.get'>>
}

export const [getResults, setResults] = createContext<Results>()
