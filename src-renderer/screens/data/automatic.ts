const found = new Map<string, string>()

/**
 * Naming the value that Winnow had found by itself is another setup, under which the earlier results stay out of
 * date. So this remembers what each control showed while it was automatic, and tells whether `chosen` goes back to it.
 */
export function returnsToAutomatic(control: unknown[], automatic: string | null, chosen: string): boolean {
  const key = JSON.stringify(control)
  if (automatic !== null) found.set(key, automatic)
  return found.get(key) === chosen
}
