import { createRequire } from 'node:module'
import { openSync, type Font } from 'fontkit'
import pdfmake from 'pdfmake'
import type { TFontDictionary } from 'pdfmake/interfaces.js'
import { remembered } from '../../compute/remembered.ts'

// The bundler declares its own `require` wherever it sees that name called.
const load = createRequire(import.meta.url)
const open = (file: string) => openSync(load.resolve(file)) as Font

export interface Family {
  name: string
  normal: Font
  bold: Font
}

function addFamily(name: string, normal: Font, bold = normal): Family {
  // In a list, pdfmake hands a font to PDFKit as it is. Its types know only paths.
  const faces = { normal: [normal], bold: [bold], italics: [normal], bolditalics: [bold] }
  pdfmake.addFonts({ [name]: faces } as unknown as TFontDictionary)
  return { name, normal, bold }
}

/** It has Latin, Greek, Cyrillic, Arabic and Hebrew, among others. */
export const mainFamily = addFamily(
  'DejaVu',
  open('dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf'),
  open('dejavu-fonts-ttf/ttf/DejaVuSansCondensed-Bold.ttf'),
)

/** Noto Sans for Chinese, Japanese and Korean comes in small slices, of which only those in use are opened. */
const slices = ['sc', 'jp', 'tc', 'kr'].flatMap((language) => {
  const font = `noto-sans-${language}`
  const ranges = load(`@fontsource-variable/${font}/unicode.json`) as Record<string, string>
  return Object.entries(ranges).map(([key, range]) => {
    const name = `${font}-${key.replace(/[[\]]/g, '')}`
    const characters = range.replace(/U\+|,/g, ' ').replace(/\w+/g, '\\u{$&}').replaceAll(' ', '')
    return {
      name,
      file: `@fontsource-variable/${font}/files/${name}-wght-normal.woff2`,
      holds: new RegExp(`[${characters}]`, 'u'),
    }
  })
})

const familyOfSlice = remembered(({ name, file }: (typeof slices)[number]) => {
  const face = open(file).getVariation({ wght: 400 })
  // Noto's own lines are taller, which would push a name below its neighbours in a table.
  const like = (metric: 'ascent' | 'descent') => ({
    value: (mainFamily.normal[metric] / mainFamily.normal.unitsPerEm) * face.unitsPerEm,
  })
  return addFamily(name, Object.defineProperties(face, { ascent: like('ascent'), descent: like('descent') }))
})

/** The first that can draw the character. */
export function familyFor(character: string): Family | undefined {
  const draws = ({ normal, bold }: Family) =>
    [normal, bold].every((face) => face.hasGlyphForCodePoint(character.codePointAt(0) as number))
  if (character === '\n' || draws(mainFamily)) return mainFamily
  return slices
    .values()
    .filter(({ holds }) => holds.test(character))
    .map(familyOfSlice)
    .find(draws)
}

// Persian is spelt with the joiners.
const isDrawn = (character: string) =>
  !/(?![\u200C\u200D])[\p{Cc}\p{Cf}]/u.test(character) && familyFor(character)

/** A copy in which each character that would come out blank is spelt as `<U+0E01>`, and how many kinds there were. */
export function spellOutUndrawable<Value>(value: Value): { value: Value; undrawable: number } {
  const undrawable = new Set<string>()
  const spell = (character: string) => {
    if (isDrawn(character)) return character
    undrawable.add(character)
    return `<U+${(character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0')}>`
  }
  const revive = (_key: string, item: unknown) =>
    typeof item === 'string'
      ? item
          .replace(/[\t\r]/g, ' ')
          .replace(/\p{Bidi_Control}/gu, '')
          .replace(/[^ -~\n]/gu, spell)
      : item
  return { value: JSON.parse(JSON.stringify(value), revive) as Value, undrawable: undrawable.size }
}
