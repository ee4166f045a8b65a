import { expect, test } from 'vitest'
import { withControls } from '../../src-renderer/lib/remedy-controls.ts'
import { fromErrorReport, badSetup, toErrorReport } from '../../src-shared/errors.ts'
import { message, remedy, remedySchema, withoutRemedies } from '../../src-shared/message.ts'
import { withFlags } from '../../src-main/hosts/cli/remedy-flags.ts'
import { sources } from './sources.ts'

const flagsIn = (text) => text.match(/(?<![\w-]|var\(|style:)--[a-z][a-z-]*(?![a-z-]*:\s.*;)/g) ?? []
const isCli = (path) => path.startsWith('src-main/hosts/cli/')
/** As the commands declare them. */
const flags = new Set(
  [...sources]
    .filter(([path]) => isCli(path) && !path.includes('remedy'))
    .flatMap(([, text]) => text.match(/(?<=ption\(\s*')--[a-z-]+/g) ?? []),
)

test('only the command line names a flag', () => {
  const naming = [...sources].filter(
    ([path, text]) => !isCli(path) && flagsIn(text).some((flag) => flags.has(flag)),
  )
  // The migration must recognise what older versions wrote.
  expect(naming.map(([path]) => path)).toEqual(['src-main/store/format-2/messages.ts'])
})

test.each(remedySchema.shape.remedy.options)('%s is a flag that exists, and none in the window', (name) => {
  const offer = message`[${remedy(name, { value: 'x' })}]`
  expect(flags).toContain(flagsIn(withFlags(offer))[0])
  expect(flagsIn(withControls(offer))).toEqual([])
})

test("each front end words a remedy its own way, and leaves the analyst's text alone", () => {
  const column = 'a [b] --kind'
  const inner = message`"${column}" is text[ (${remedy('set-kind', { column, value: 'date' })} mends it)].`
  const error = badSetup(message`Stopped. ${inner}[ Try ${remedy('race')}.]`)
  const { full } = fromErrorReport(JSON.parse(JSON.stringify(toErrorReport(error))))
  expect(withFlags(full)).toBe(`Stopped. "${column}" is text (--kind "${column}=date" mends it). Try --race.`)
  expect(withControls(full)).toBe(`Stopped. "${column}" is text (the type “date” mends it).`)
  expect(withoutRemedies(full)).toBe(`Stopped. "${column}" is text.`)
})
