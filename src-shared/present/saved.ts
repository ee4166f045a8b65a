import { formatList } from '../format.ts'

/** `titles` name results in the middle of a sentence. */
export const describeEarlier = (...titles: string[]): string =>
  `Made by an earlier version of Winnow’s methods, and given as computed then: ${formatList(titles)}.`
