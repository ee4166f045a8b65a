import { sum } from '../../compute/statistics.ts'
import { typeset, widthInEms } from './typeset.ts'

const entities = Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' })
const escape = (text: string) => entities.reduce((now, [sign, entity]) => now.replaceAll(sign, entity), text)
const unescape = (xml: string) =>
  entities.reduceRight((now, [sign, entity]) => now.replaceAll(entity, sign), xml)

/** The share of a label that lies left of its anchor. */
const anchors = new Map([
  ['middle', 0.5],
  ['end', 1],
])

/** Sets each run of a label beyond ASCII as a label of its own, since pdfmake would put spaces between `tspan`s. */
export const typesetLabels = (svg: string): string =>
  svg.replace(/<text([^>]*)>([^<]*[^ -~][^<]*)<\/text>/g, (_, attributes: string, label: string) => {
    const size = Number(/([\d.]+)px/.exec(attributes)?.[1])
    const anchor = anchors.get(/text-anchor="(\w+)"/.exec(attributes)?.[1] ?? '') ?? 0
    const runs = typeset(unescape(label))
    const widthOf = (text: string) => size * widthInEms(text, 'normal')
    const widths = runs.map(({ text }) => widthOf(text))
    const labels = runs.map(({ text, font }, at) => {
      // pdfmake trims each label.
      const start = sum(widths.slice(0, at + 1)) - widthOf(text.trimStart())
      const shift = start + anchor * (widthOf(text.trim()) - sum(widths))
      return `<text dx="${shift.toFixed(2)}"${attributes.replace(/(?<=font-family:)[^;"]+/, font)}>${escape(text.trim())}</text>`
    })
    return labels.join('')
  })
