// Format 1 kept predictions with each step, budget and final choice, and reasons only as sentences.
import type { Database } from 'better-sqlite3'
import type { Recheck } from '../../../src-shared/api/recheck.ts'
import type { Decision } from '../../../src-shared/api/selection.ts'
import { setsAlong } from '../../../src-shared/choice.ts'
import { orRefusal, WinnowError } from '../../../src-shared/errors.ts'
import type { Setup } from '../../../src-shared/setup.ts'
import { fingerprint } from '../../compute/fingerprint.ts'
import { Archive, type ArchiveEntry, type ArrayStore } from '../../evaluation/archive.ts'
import { mapRivals, type Rivals } from '../../evaluation/comparison.ts'
import { arraysIn, loadTruth, type SavedTruth } from '../arrays.ts'
import { ProjectStore } from '../project-store.ts'
import { conclusionOfFormat1 } from './conclusion.ts'
import { readDocument, rewriteDocuments } from './documents.ts'
import { messageOfNote } from './messages.ts'
import { recommendationOfFormat1 } from './recommendation.ts'

type Scored = { kept: string[]; measurement: string }
type OldStep = { removed: string[]; returned: string[]; suggested: boolean; measurement: string; why: string }

interface SelectionOfFormat1 extends Record<'basis' | 'baseline' | 'start', string> {
  provenance: object | null
  level: number
  players: { name: string; aliases: string[] }[]
  truth: SavedTruth
  branches: { steps: OldStep[]; suggestion: { why: string } | null }[]
  final:
    (Scored & { cutoff: number; warnings: string[]; truth: SavedTruth; predictions: Rivals<string> }) | null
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

function verdictsOf(
  old: SelectionOfFormat1,
  arrays: ArrayStore,
  archive: Archive,
  keep: string[],
  decision: Decision,
) {
  const { players, branches, final } = old
  const columns = players.map(({ name }) => name)
  const pinned = columns.filter((_, at) => players[at].aliases.some((alias) => keep.includes(alias)))
  const test = final && {
    columns,
    kept: final.kept,
    truth: loadTruth(arrays, final.truth),
    sealed: mapRivals(final.predictions, arrays.get),
  }
  return {
    pinned,
    recommendations: branches.map(({ steps }) =>
      recommendationOfFormat1(archive, { columns, steps, pinned }, decision),
    ),
    conclusion: test && conclusionOfFormat1(archive, test, decision),
  }
}

function toArchive(database: Database, old: SelectionOfFormat1) {
  const { level, players, truth, final, substitutes, budgets, stability, nested } = old
  const { metric, cutoff, tolerance, keep } = readDocument<Setup>(database, 'setup') as Setup
  const arrays = arraysIn(new ProjectStore(database, null))
  const archive = new Archive(loadTruth(arrays, truth), cutoff, arrays).include(entriesOf(old))
  // Where the setup's metric could not be had, format 1's steps were shown in R².
  const decidedBy = archive.canDecideBy(metric)
    ? { metric, tolerance }
    : { metric: 'r2' as const, tolerance: null }
  const decision = { ...decidedBy, stop: 'best' as const, cutoff, level }
  // Steps that format 1 could not show either must not keep the rest from opening.
  const verdicts = orRefusal(() => verdictsOf(old, arrays, archive, keep, decision))
  return {
    ...old,
    decision,
    verdicts: verdicts instanceof WinnowError ? null : verdicts,
    variables: players,
    start: null,
    archive: archive.entries,
    branches: old.branches.map(({ steps, suggestion, ...branch }) => ({
      ...branch,
      steps: steps.map(withReason),
      suggestion: suggestion && { ...withReason(suggestion), level },
    })),
    final: final && { ...final, automatic: null, folds: null, warnings: final.warnings.map(messageOfNote) },
    substitutes: substitutes && { level, result: substitutes },
    budgets: budgets && { ...budgets, sets: budgets.sets.map(({ kept }) => kept) },
    stability: stability && { ...stability, level },
    nested: nested && {
      ...nested,
      level,
      archive: [
        { columns: [], predictions: nested.predictions.baseline },
        {
          columns: { byFold: [nested.folds.map(() => players.map(({ name }) => name))] },
          predictions: nested.predictions.all,
        },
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
  rewriteDocuments<{ result: Pick<Recheck, 'scores' | 'summary'> }>(
    database,
    'recheck',
    ({ result, ...rest }) => {
      const task = result.scores.some(({ metric }) => metric === 'rmse') ? 'regression' : 'classification'
      const failures = result.summary.filter((sentence) => /clearly worse|scores are too good/.test(sentence))
      return { ...rest, result: { ...result, task, test: 'sealed', failures } }
    },
  )
}
