// Random sequences of the wizard's actions, held against what an analyst may take for granted.
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { without } from '../../src-main/compute/without.ts'
import { csvFile, scratchFolder } from '../support/scratch.ts'
import { createWorkbench } from '../support/workbench.ts'
import { activeIn, smallTable } from './tables.ts'

const numRuns = Number(process.env.WINNOW_SEQUENCES ?? 12)

const { idle1, strong, weak, idle2, y } = smallTable(2, 60)
const table = { idle1, strong, twin: strong, weak, idle2, y }
const columns = without(Object.keys(table), ['y'])
const setup = { target: 'y', learner: 'linear', shapley: 'off', folds: 2, testShare: 0.3 }

const column = fc.constantFrom(...columns)
const note = fc.option(
  fc.nat(99).map((number) => `Note ${number}.`),
  { freq: 2 },
)
const place = fc.nat(4)
const call = (route, request = {}) => fc.record({ route: fc.constant(route), request: fc.record(request) })
const often = (arbitrary) => ({ arbitrary, weight: 3 })
const action = fc.oneof(
  often(call('remove', { note })),
  often(call('run', { until: fc.constantFrom('recommendation', 'end') })),
  often(call('pin', { column, pinned: fc.boolean(), note })),
  often(call('undo')),
  often(call('bringBack', { column, note })),
  often(call('remove', { columns: fc.uniqueArray(column, { minLength: 1, maxLength: 2 }), note })),
  call('redo'),
  call('goTo', { position: place }),
  call('note', { step: place, note }),
  call('start'),
  call('branch', { position: place }),
  call('switch', { branch: fc.integer({ min: 1, max: 3 }) }),
  often(call('finish')),
  call('tolerate', { tolerance: fc.constantFrom(null, 0.001, 0.5) }),
  call('setupPin', { column, pinned: fc.boolean() }),
  call('price', { column: fc.constantFrom('strong', 'twin') }),
)

const lastRun = { route: 'run', request: { until: 'recommendation' } }

/** Sequences that a dozen random ones can miss. */
const foundBefore = [
  [
    ['pin', { column: 'idle1', pinned: true }],
    ['run', { until: 'recommendation' }],
    ['pin', { column: 'idle1', pinned: false }],
  ],
  [['remove'], ['pin', { column: 'strong', pinned: true }], ['undo']],
  [
    ['run', { until: 'end' }],
    ['price', { column: 'strong' }],
  ],
  [
    ['remove', { note: 'First.' }],
    ['undo'],
    ['pin', { column: 'strong', pinned: true }],
    ['remove', { note: 'Second.' }],
  ],
]

const withPin = (pins, { column, pinned }) =>
  columns.filter((name) => (name === column ? pinned : pins.includes(name)))
const moveOf = ({ removed, returned }) => `-${removed.toSorted()} +${returned}`
const standing = ({ pinned, kept }) => ({ pinned, kept })

function expectNothingLost(before, after, { route, request }) {
  for (const { id, steps } of before.branches) {
    const isActive = id === before.activeBranch
    const now = after.branches[id - 1]
    if (!isActive && route !== 'switch') expect(now.steps.map(moveOf)).toEqual(steps.map(moveOf))
    steps.forEach((step, at) => {
      const note = route === 'note' && isActive && at === request.step ? null : step.note
      const isSame = (other) => moveOf(other) === moveOf(step) && (other.note ?? '').includes(note ?? '')
      expect(after.branches.flatMap((branch) => branch.steps).some(isSame), moveOf(step)).toBe(true)
    })
  }
}

/** Whatever was typed with a step is still in the log, to which entries are only ever added. */
function expectLogGrown(before, after, { route, request }) {
  expect(after.slice(0, before.length)).toEqual(before)
  if (request.note && route !== 'pin')
    expect(
      after
        .slice(before.length)
        .map(({ reason }) => reason ?? '')
        .join(),
    ).toContain(request.note)
}

/** Only finishing changes what was tested, and not even that changes the verdict on the same columns. */
function expectVerdictStands({ holdout: before }, { holdout: after }, { route }) {
  if (!before || (route === 'finish' && `${before.kept}` !== `${after.kept}`)) return
  expect(after).toMatchObject({ kept: before.kept, rule: before.rule, text: before.text })
  if (route !== 'finish') expect(after.recommendation).toEqual(before.recommendation)
}

/** `previous` is the state before the last action, if that was a step or a pin which Undo must take back. */
function expectPinsHold(before, after, { route, request }, previous) {
  const active = activeIn(after)
  for (const { id, pinned, recommendation } of before.branches) {
    const now = after.branches[id - 1]
    if (route === 'setupPin' && before.pinned.includes(request.column) !== request.pinned)
      expect(now.pinned).toEqual(withPin(pinned, request))
    else if (id === active.id && route === 'pin') expect(now.pinned).toEqual(withPin(pinned, request))
    else if (id !== active.id || !['undo', 'redo'].includes(route)) expect(now.pinned).toEqual(pinned)
    if (id !== active.id && !['setupPin', 'price', 'tolerate'].includes(route))
      expect(now.recommendation).toEqual(recommendation)
  }
  if (route === 'undo' && previous) expect(standing(active)).toEqual(standing(previous))
  for (const { pinned, recommendation } of after.branches)
    expect(without(pinned, recommendation.kept)).toEqual([])
  expect(without(active.pinned, active.kept)).toEqual([])
}

/** What the analyst last did by hand with each column. A return for a pin undoes a removal, and no more. */
function handChoices({ steps, position, pinned }) {
  const last = (name) =>
    steps
      .slice(0, position)
      .findLast(({ suggested, removed, returned }) => !suggested && [...removed, ...returned].includes(name))
  return {
    removed: without(columns, pinned).filter((name) => last(name)?.removed.includes(name)),
    keep: columns.filter(
      (name) =>
        pinned.includes(name) || (last(name)?.returned.includes(name) && last(name).reason.code !== 'pinned'),
    ),
  }
}

test(
  'any sequence loses nothing, holds its pins, recommends as a fresh run would, and reopens the same',
  async () => {
    const file = csvFile(table)
    const [session, other] = [createWorkbench({ threads: 1 }).call, createWorkbench({ threads: 1 }).call]
    const outcome = (branch) => {
      const { kept, verdict, position } = branch.recommendation
      return { kept, verdict, score: [branch.start, ...branch.steps.map(({ after }) => after)][position].r2 }
    }

    const freshRuns = new Map()
    async function freshRun({ removed, keep }, settings) {
      // The columns begin pinned, so that their removal cannot be taken for a suggestion.
      await other('project.create', {
        from: { file },
        path: null,
        setup: { ...setup, ...settings, keep: [...keep, ...removed] },
      })
      await other('selection.start', {})
      await other('project.configure', { keep })
      if (removed.length > 0) await other('selection.remove', { columns: removed })
      return outcome(activeIn(await other('selection.run', { until: 'recommendation' })))
    }
    async function expectAsFresh({ branches }) {
      const { costs, tolerance } = (await session('project.state', {})).setup
      for (const branch of branches.filter(({ recommendation }) => !recommendation.provisional)) {
        const choices = handChoices(branch)
        const key = JSON.stringify([choices, costs, tolerance])
        if (!freshRuns.has(key)) freshRuns.set(key, await freshRun(choices, { costs, tolerance }))
        const fresh = freshRuns.get(key)
        expect(outcome(branch)).toEqual({ ...fresh, score: expect.closeTo(fresh.score, 9) })
      }
    }

    async function perform({ route, request }, { pinned }) {
      if (route === 'price') await session('project.configure', { costs: [{ ...request, cost: 1 }] })
      else if (route === 'tolerate') await session('project.configure', request)
      else if (route === 'setupPin') await session('project.configure', { keep: withPin(pinned, request) })
      else return session(`selection.${route}`, request)
      return session('selection.suggest', {})
    }

    async function play(actions) {
      const path = join(scratchFolder(), 'session.winnow')
      await session('project.create', { from: { file }, path, setup })
      let selection = await session('selection.start', {})
      let previous = null
      for (const action of [...actions, lastRun]) {
        const before = selection
        const log = await session('project.log', {})
        const answer = await perform(action, before).catch((error) => {
          if (error.code !== 'bad-request' || action.route === 'run') throw error
        })
        selection = await session('selection.get', {})
        expect(selection, 'a refusal changes nothing').toEqual(answer ?? before)
        if (!answer) continue
        expectNothingLost(before, selection, action)
        expectLogGrown(log, await session('project.log', {}), action)
        expectVerdictStands(before, selection, action)
        expectPinsHold(before, selection, action, previous)
        await expectAsFresh(selection)
        const [was, is] = [before, selection].map(activeIn)
        if (action.route === 'run') expect(is.recommendation.provisional).toBe(false)
        const isUndoable = ['remove', 'bringBack', 'pin'].includes(action.route)
        previous = isUndoable && `${was.pinned} ${was.kept}` !== `${is.pinned} ${is.kept}` ? was : null
      }
      const whole = async (call) => ({
        selection: await call('selection.get', {}),
        setup: (await call('project.state', {})).setup,
        log: await call('project.log', {}),
      })
      const left = await whole(session)
      await session('project.close', {})
      await other('project.open', { path })
      expect(await whole(other)).toEqual(left)
    }

    await fc.assert(fc.asyncProperty(fc.array(action, { minLength: 1, maxLength: 20, size: 'max' }), play), {
      seed: 1,
      numRuns: numRuns + foundBefore.length,
      examples: foundBefore.map((steps) => [steps.map(([route, request = {}]) => ({ route, request }))]),
    })
    expect(freshRuns.size, 'different choices were compared').toBeGreaterThan(numRuns ** 0.5)
  },
  20_000 * numRuns,
)
