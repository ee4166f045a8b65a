// A spreadsheet runs a CSV cell that starts like a formula, unless an apostrophe comes first.

/**
 * A signed figure, such as -1.5, -1,5 or -12%, is no formula. Text that has such apostrophes of its own gets one
 * more, so that taking one off always gives the text back.
 */
const needsGuard = /^(?: *')*(?![+-][\d\s.,'’%$€£]*(?:[eE][+-]?\d+)?$)(?:\s*[=+\-@]|[\t\r\n])/

export const guarded = (text: string): string => (needsGuard.test(text) ? `'${text}` : text)

export const unguarded = (text: string): string =>
  /^ *'/.test(text) && needsGuard.test(text) ? text.replace("'", '') : text
