// Rows that belong together, so that a split between them would flatter every score.
import type { Finding } from '../../../src-shared/api/data.ts'
import { countOf } from '../../../src-shared/format.ts'
import { message, remedy } from '../../../src-shared/message.ts'
import { hasTime, type DataSetup } from '../../../src-shared/setup.ts'
import { without } from '../../compute/without.ts'
import { findCopies, type Copies } from '../copies.ts'
import { findEntities } from '../entities.ts'
import { quoted, quotedList } from '../wording.ts'
import type { Scanned, Scene } from './scan.ts'

export interface Repeats {
  /** The column that groups the rows: the setup's, or one that was found. */
  group: string | null
  /** The column by which rows repeat, whether or not it groups them. */
  entity: string | null
  copies: Copies | null
  /** No column groups the rows, and the copies do. */
  groupsCopies: boolean
}

const ungrouping = { label: 'Do not group', patch: { autoGroup: false } }
const canBeUndone = message`[ (${remedy('no-group')} takes that back)]`

function entityFinding(name: string, isGroup: boolean, setup: DataSetup): Finding {
  const about = { kind: 'entity' as const, columns: [name] }
  const patch = { group: name, keep: without(setup.keep, [name]) }
  const grouping = remedy('group-rows', { column: name })
  if (isGroup)
    return {
      ...about,
      text: message`Rows repeat by ${quoted(name)}, so they are grouped by it: it is no feature, and the rows of each stay on one side of every split that Winnow draws${canBeUndone}.`,
      remedies: [ungrouping],
    }
  if (hasTime(setup))
    return {
      ...about,
      text: message`Rows repeat by ${quoted(name)}, so the scores are for later rows of ones that the model has met, and may not hold for new ones.[ To test on those, use ${grouping} ${remedy('test-on', { value: 'new-groups' })}.]`,
      remedies: [{ label: `Test on a new ${name}`, patch: { ...patch, testOn: 'new-groups' } }],
    }
  return {
    ...about,
    text: message`Rows repeat by ${quoted(name)}, so a model can score well just by recognising each one. Make it the group[ (${grouping})] to keep its rows on one side of every split.`,
    remedies: [{ label: `Group by ${name}`, patch }],
  }
}

function copiesFinding({ repeats, differing }: Copies, isGrouped: boolean): Finding {
  const how = differing.length > 0 ? `in all but ${quotedList(differing, 3)}` : 'exactly'
  const found = `${countOf(repeats, 'row repeats', 'rows repeat')} an earlier row ${how}`
  return {
    kind: 'repeated-rows',
    columns: [],
    text: isGrouped
      ? message`${found}. Every copy is used, and the copies of a row stay on one side of every split${canBeUndone}.`
      : `${found}. A copy on each side of a split makes scores look better than they are.`,
    remedies: [isGrouped ? ungrouping : { label: 'Keep copies together', patch: { autoGroup: true } }],
  }
}

export function checkRepeats(scene: Scene, candidates: Scanned[]): Repeats & { findings: Finding[] } {
  const { setup, target } = scene
  const entities = setup.group === null ? findEntities(scene, candidates) : []
  const sure = entities.find(({ isSure }) => isSure)?.column.name ?? null
  const splitsByGroup = !hasTime(setup) || setup.testOn !== 'later-rows'
  const isWanted = sure !== null && setup.keep.includes(sure)
  const group = setup.group ?? (setup.autoGroup && splitsByGroup && !isWanted ? sure : null)
  const features = scene.features.filter(({ column }) => column.name !== group)
  const copies = target && findCopies({ ...scene, features }, target)
  // Copies share their time, so a split in time never parts them.
  const areLoose = copies !== null && group === null && scene.time === null
  const named = entities.map(({ column }) => column.name).filter((name) => group === null || name === group)
  const groupsCopies = areLoose && setup.autoGroup && splitsByGroup
  return {
    group,
    entity: group ?? sure,
    copies,
    groupsCopies,
    findings: [
      ...named.map((name) => entityFinding(name, name === group, setup)),
      ...(areLoose && (groupsCopies || !setup.autoGroup) ? [copiesFinding(copies, groupsCopies)] : []),
    ],
  }
}
