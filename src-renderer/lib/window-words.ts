const replacements: [RegExp, string][] = [
  [/ \(--(?:"[^"]*"|[^()"])*\)| with --ignore/g, ''],
  [/(?:use|read it with) --kind "[^"]*=(\w+)"/g, 'set its type to $1'],
  [/use --task (\w+)/g, 'choose $1 under “Predict it as”'],
  [/ ?with --merge/g, ' under Repairs'],
  [/with --encoding/g, 'above'],
  [/--decimal \./g, '“Point”'],
  [/--decimal ,/g, '“Comma”'],
  [/--date-order dmy or --date-order mdy/g, '“Dates”'],
  [/--header or --no-header/g, '“First row”'],
  [/--skip-rows/g, '“Lines to skip”'],
  [/--delimiter/g, '“Delimiter”'],
]

/** The engine's messages name command-line options. This names the window's controls in their place. */
export const inWindowWords = (text: string): string =>
  replacements.reduce((result, [option, control]) => result.replace(option, control), text)
