// The PDF library shapes a word, but takes one font at a time and sets words from left to right.
import bidiFactory, { type Bidi } from 'bidi-js'
import { sum } from '../../compute/statistics.ts'
import { familyFor, mainFamily, type Family } from './fonts.ts'

export interface Run {
  text: string
  font: string
}

// Its types describe an ES module, and Node loads CommonJS.
const bidi = (bidiFactory as unknown as () => Bidi)()
const rightToLeft = String.raw`(?=[\p{L}\p{M}])[\p{scx=Arabic}\p{scx=Hebrew}\p{scx=Nko}]`
const hasRightToLeft = new RegExp(rightToLeft, 'u')
/** A right-to-left word, which the library turns round itself, or else one character with its accents. */
const pieces = new RegExp(String.raw`${rightToLeft}(?:${rightToLeft}|[\u200C\u200D])*|.\p{M}*`, 'gsu')
/** The library would turn round whatever stands in one run with a digit or sign of these scripts. */
const standsAlone = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Nko}]/u

const familyOf = ([first]: string): Family => familyFor(first) ?? mainFamily

/** A line's pieces as the eye meets them from the left. */
function inVisualOrder(line: string): string[] {
  // The report's own punctuation is English: it keeps the names in a list, and a figure after one, in their order.
  const levels = bidi.getEmbeddingLevels(line.replace(/[,;:](?= )/g, 'a'), 'ltr')
  const byStart = new Map(Array.from(line.matchAll(pieces), ({ 0: piece, index }) => [index, piece]))
  const mirrored = bidi.getMirroredCharactersMap(line, levels.levels)
  return bidi.getReorderedIndices(line, levels).flatMap((at) => mirrored.get(at) ?? byStart.get(at) ?? [])
}

export function widthInEms(text: string, weight: 'normal' | 'bold'): number {
  const widths = (text.match(pieces) ?? []).map((piece) => {
    const face = familyOf(piece)[weight]
    return face.layout(piece).advanceWidth / face.unitsPerEm
  })
  return sum(widths)
}

/** Lines must be broken before they are reordered, or a phrase would start on its last line. */
function wrap(paragraph: string, ems: number): string[] {
  const lines = ['']
  let room = ems
  for (const word of paragraph.split(/(?<= |[^ -~]_)/)) {
    // The wider face, so that the library has no need to break the line again.
    const width = widthInEms(word, 'bold')
    if (width > room && room < ems) {
      lines.push('')
      room = ems
    }
    lines[lines.length - 1] += word
    room -= width
  }
  return lines
}

/** The text in runs of one font, to be set from left to right in lines of that width. */
export function typeset(text: string, ems = Infinity): Run[] {
  if (/^[ -~]*$/.test(text)) return [{ text, font: mainFamily.name }]
  const ordered = hasRightToLeft.test(text)
    ? text
        .split('\n')
        .flatMap((paragraph) => wrap(paragraph, ems))
        .flatMap((line) => ['\n', ...inVisualOrder(line)])
        .slice(1)
    : (text.match(pieces) ?? [])
  const runs: Run[] = []
  for (const piece of ordered) {
    const [last, font] = [runs.at(-1), familyOf(piece).name]
    if (last?.font === font && !standsAlone.test(last.text + piece)) last.text += piece
    else runs.push({ text: piece, font })
  }
  return runs
}
