import type { reasonsRoutes } from '../../../src-shared/api/reasons.ts'
import type { Branch } from '../../../src-shared/api/selection.ts'
import {
  activeBranch,
  keptColumns,
  reportedBranch,
  sameColumns,
  setsAlong,
} from '../../../src-shared/choice.ts'
import { presentLeftOut, presentRemoval } from '../../../src-shared/present/reasons.ts'
import type { Overlap, Removal } from '../../../src-shared/selection-facts.ts'
import { remembered } from '../../compute/remembered.ts'
import { without } from '../../compute/without.ts'
import { namesOf, variablesNamed } from '../../evaluation/cross-validation.ts'
import { inNameOrder } from '../../importance/estimator.ts'
import { findOverlaps } from '../../selection/reasons/repeats.ts'
import { leftOutColumns } from '../../table/left-out.ts'
import type { Context, Handlers } from '../context.ts'
import type { Study } from '../study.ts'
import { selectionDocument } from './record.ts'
import { selectionView } from './view.ts'

const lastOverlaps = remembered<Study, { kept?: string[]; overlaps?: Overlap[] }>(() => ({}))

async function overlapsOf({ project, run }: Context, kept: string[], dropped: string[]): Promise<Overlap[]> {
  const study = project.study()
  const last = lastOverlaps(study)
  if (last.kept && last.overlaps && sameColumns(last.kept, kept)) return last.overlaps
  const data = study.working
  const sets = { kept: inNameOrder(data, variablesNamed(data, kept)), dropped: variablesNamed(data, dropped) }
  const overlaps = await run.pool.run(findOverlaps, data, sets, run.signal)
  Object.assign(last, { kept, overlaps })
  return overlaps
}

/** How each column went on the way to `kept`. A set that is not on the branch was chosen by hand from where it stands. */
function exitsOn({ steps, position }: Branch, columns: string[], kept: string[]) {
  const sets = setsAlong({ columns, steps })
  const found = sameColumns(sets[position], kept)
    ? position
    : sets.findLastIndex((set) => sameColumns(set, kept))
  const exits = new Map<string, Omit<Removal, 'column' | keyof Overlap>>()
  for (const { removed, returned, suggested, measured, note } of steps.slice(
    0,
    found < 0 ? position : found,
  )) {
    const step = { loss: measured, others: removed.length - 1 }
    for (const column of returned) exits.delete(column)
    for (const column of removed) exits.set(column, { isByHand: !suggested, note, step })
  }
  return (column: string) => exits.get(column) ?? { isByHand: true, note: null, step: null }
}

export const reasonsHandlers: Handlers<typeof reasonsRoutes> = {
  async 'reasons.list'({ of }, context) {
    const { project } = context
    const record = project.store.get(selectionDocument)
    const selection = record && selectionView(project, record)
    if (!selection || selection.stale) return null
    const { table, setup, all } = project.study()
    const { columns } = selection
    // An earlier version may have studied other columns.
    if (!sameColumns(columns, namesOf(all))) return null
    const branch = of === 'path' ? activeBranch(selection) : reportedBranch(selection)
    const kept = of === 'path' ? branch.kept : keptColumns(selection)
    const dropped = without(namesOf(all), kept)
    const directions = new Map(setup.monotone.map(({ column, direction }) => [column, direction]))
    const exitOf = exitsOn(branch, columns, kept)
    const overlaps = dropped.length > 0 ? await overlapsOf(context, kept, dropped) : []
    return {
      dropped: dropped.map((column, at) =>
        presentRemoval({ column, direction: directions.get(column), ...overlaps[at], ...exitOf(column) }),
      ),
      leftOut: leftOutColumns(table, setup, all).map(presentLeftOut),
    }
  },
}
