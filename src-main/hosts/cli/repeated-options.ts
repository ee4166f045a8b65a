import { isDeepStrictEqual } from 'node:util'
import type { Command } from 'commander'

/** Commander lets a later value overwrite an earlier one. Only an option that gathers a list may be repeated. */
export function refusingRepeats(command: Command): Command {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    let earlier: unknown
    command.on(`option:${option.name()}`, () => {
      const value: unknown = command.getOptionValue(option.attributeName())
      const gathers =
        Array.isArray(value) &&
        Array.isArray(earlier) &&
        isDeepStrictEqual(value.slice(0, earlier.length), earlier)
      if (earlier !== undefined && !gathers)
        command.error(`error: option '${option.flags}' takes one value, and was given twice.`)
      earlier = value
    })
  }
  return command
}
