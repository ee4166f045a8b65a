import { createRequire } from 'node:module'
import { openSync, type Font } from 'fontkit'

const fontFile = (name: string) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`)
const normal = fontFile('DejaVuSansCondensed')
const bold = fontFile('DejaVuSansCondensed-Bold')

export const fontName = 'DejaVu'
export const fontFiles = { normal, bold, italics: normal, bolditalics: bold }

const faces = [normal, bold].map((file) => openSync(file) as Font)

// The PDF library lays words out from left to right, which would misorder these scripts.
const rightToLeft = /[\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Nko}]/u

function isDrawn(character: string): boolean {
  if (character === '\n') return true
  if (/\p{Cc}|\p{Cf}/u.test(character) || rightToLeft.test(character)) return false
  return faces.every((face) => face.hasGlyphForCodePoint(character.codePointAt(0) as number))
}

/** A copy in which each character that would come out blank is spelt as `<U+4E2D>`, and how many kinds there were. */
export function spellOutUndrawable<Value>(value: Value): { value: Value; undrawable: number } {
  const undrawable = new Set<string>()
  const spell = (character: string) => {
    if (isDrawn(character)) return character
    undrawable.add(character)
    return `<U+${(character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0')}>`
  }
  const revive = (_key: string, item: unknown) =>
    typeof item === 'string' ? item.replace(/[\t\r]/g, ' ').replace(/[^ -~]/gu, spell) : item
  return { value: JSON.parse(JSON.stringify(value), revive) as Value, undrawable: undrawable.size }
}
