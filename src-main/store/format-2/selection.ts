// Format 1 kept predictions with each step, budget and final choice, and reasons only as sentences.
import type { Database } from 'better-sqlite3'
import type { Recheck } from '../../../src-shared/api/recheck.ts'
import { setsAlong } from '../../../src-shared/choice.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { Archive, type ArchiveEntry } from '../../evaluation/archive.ts'
import type { Rivals } from '../../evaluation/comparison.ts'
import type { Target } from '../../table/dataset.ts'
import { arraysIn } from '../arrays.ts'
import { ProjectStore } from '../project-store.ts'
import { readDocument, rewriteDocuments } from './documents.ts'
import { messageOfNote } from './messages.ts'

type Scored = { kept: string[]; measurement: string }
type Step = { removed: string[]; returned: string[]; measurement: string; why: string }

interface SelectionOfFormat1 extends Record<'basis' | 'baseline' | 'start', string> {
  provenance: object | null
  level: number
  players: { name: string }[]
  truth: Omit<Target, 'values'> & { files: { values: string } }
  branches: { steps: Step[]; suggestion: { why: string } | null }[]
  final: (Scored & { cutoff: number; warnings: string[] }) | null
  substitutes: object | null
  budgets: { sets: Scored[] } | null
  stability: object | null
  nested: { folds: { kept: string[] }[]; predictions: Rivals<string> } | null
}

const withReason = <Move extends { why: string }>(move: Move) => ({
  ...move,
  reason: { code: 'recorded', text: move.why },
})

function entriesOf(old: SelectionOfFormat1): ArchiveEntry[] {
  const columns = old.players.map(({ name }) => name)
  const onPaths = old.branches.flatMap(({ steps }) =>
    setsAlong({ columns, steps }).map((kept, at) => ({
      kept,
      measurement: steps[at - 1]?.measurement ?? old.start,
    })),
  )
  const sets = [{ kept: [], measurement: old.baseline }, ...onPaths, old.budgets?.sets ?? [], old.final ?? []]
  return sets.flat().map(({ kept, measurement }) => ({ columns: kept, predictions: measurement }))
}

function toArchive(database: Database, old: SelectionOfFormat1) {
  const { level, players, truth, final, substitutes, budgets, stability, nested } = old
  const { metric, cutoff, tolerance } = readDocument<Setup>(database, 'setup') as Setup
  const arrays = arraysIn(new ProjectStore(database, null))
  const target = { ...truth, values: arrays.get(truth.files.values) }
  const rows = { rows: target.values.length, target, weights: null, groups: null, times: null }
  const archive = new Archive(rows, cutoff, arrays).include(entriesOf(old))
  // Where the setup's metric could not be had, format 1's steps were shown in R².
  const decidedBy = archive.canDecideBy(metric) ? { metric, tolerance } : { metric: 'r2', tolerance: null }
  return {
    ...old,
    decision: { ...decidedBy, cutoff, level },
    verdicts: null,
    variables: players,
    archive: archive.entries,
    branches: old.branches.map(({ steps, suggestion, ...branch }) => ({
      ...branch,
      steps: steps.map(withReason),
      suggestion: suggestion && { ...withReason(suggestion), level },
    })),
    final: final && { ...final, warnings: final.warnings.map(messageOfNote) },
    substitutes: substitutes && { level, result: substitutes },
    budgets: budgets && { ...budgets, sets: budgets.sets.map(({ kept }) => kept) },
    stability: stability && { ...stability, level },
    nested: nested && {
      ...nested,
      level,
      archive: [
        { columns: [], predictions: nested.predictions.baseline },
        { columns: players.map(({ name }) => name), predictions: nested.predictions.all },
        { columns: { byFold: [nested.folds.map(({ kept }) => kept)] }, predictions: nested.predictions.kept },
      ],
    },
  }
}

export function migrateSelection(database: Database): void {
  const { basis, provenance, final } = readDocument<SelectionOfFormat1>(database, 'selection') ?? {}
  rewriteDocuments<{ onlyChoice?: string | null }>(database, 'sealed-test', (openings) => {
    const isFinal = final && openings.onlyChoice === fingerprint(basis, final.kept, final.cutoff)
    return {
      ...openings,
      onlyChoice: isFinal ? { provenance, kept: final.kept, cutoff: final.cutoff } : null,
    }
  })
  rewriteDocuments<SelectionOfFormat1>(database, 'selection', (old) => toArchive(database, old))
  rewriteDocuments<{ result: Pick<Recheck, 'scores'> }>(database, 'recheck', ({ result, ...rest }) => {
    const task = result.scores.some(({ metric }) => metric === 'rmse') ? 'regression' : 'classification'
    return { ...rest, result: { ...result, task } }
  })
}
