import pdfmake from 'pdfmake'
import type { Paper } from '../../../src-shared/api/report.ts'
import { shorten } from '../../../src-shared/charts/parts.ts'
import { countOf, formatList } from '../../../src-shared/format.ts'
import { targetsOf } from '../../../src-shared/setup.ts'
import { blocksOf, warning } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'
import { conclusionSection } from '../sections/conclusion.ts'
import { dataSection } from '../sections/data.ts'
import { decisionsSection } from '../sections/decisions.ts'
import { explanationsSection } from '../sections/explanations.ts'
import { failuresSection } from '../sections/failures.ts'
import { finalModelSection } from '../sections/final-model.ts'
import { importanceSection } from '../sections/importance.ts'
import { methodsSection, reproductionSection } from '../sections/methods.ts'
import { modelSection } from '../sections/model.ts'
import { pathSection } from '../sections/path.ts'
import { reasonsSection } from '../sections/reasons.ts'
import { rechecksSection } from '../sections/rechecks.ts'
import { robustnessSection } from '../sections/robustness.ts'
import { sealedTestSection } from '../sections/sealed-test.ts'
import { mainFamily, spellOutUndrawable } from './fonts.ts'
import { bodySize, drawText, palette } from './layout.ts'
import { drawBlocks, pageBreakBefore } from './page-breaks.ts'

const laterSections = [
  finalModelSection,
  dataSection,
  modelSection,
  importanceSection,
  pathSection,
  reasonsSection,
  decisionsSection,
  sealedTestSection,
  robustnessSection,
  rechecksSection,
  explanationsSection,
  methodsSection,
  reproductionSection,
]

const pages: Record<Paper, { width: number; height: number }> = {
  a4: { width: 595.28, height: 841.89 },
  letter: { width: 612, height: 792 },
}
const margin = 50

pdfmake.setUrlAccessPolicy(() => false)
pdfmake.setLocalAccessPolicy(() => false)

export async function renderPdf(
  given: ReportContents,
  paper: Paper,
): Promise<{ bytes: Uint8Array; warnings: string[] }> {
  const { value: contents, undrawable } = spellOutUndrawable(given)
  const warnings =
    undrawable > 0
      ? [
          `The report cannot draw ${countOf(undrawable, 'character')}, and gives each as its Unicode number, such as <U+0E01>. The exported tables keep the text as it is.`,
        ]
      : []
  const later = laterSections.map((section) => section(contents))
  const blocks = blocksOf([
    failuresSection(contents),
    conclusionSection(contents),
    warnings.map(warning),
    later,
  ])
  const { name, setup, version, writtenAt } = contents
  const width = pages[paper].width - 2 * margin
  const footerName = drawText(shorten(name, 60), width, 8)
  const document = pdfmake.createPdf({
    info: { title: `Winnow report: ${given.name}`, creator: `Winnow ${version}` },
    language: 'en',
    pageSize: pages[paper],
    pageMargins: margin,
    defaultStyle: { font: mainFamily.name, fontSize: bodySize, lineHeight: 1.15, color: palette.text },
    content: [
      {
        ...drawText(`Which columns are needed to predict ${formatList(targetsOf(setup))}?`, width, 19),
        bold: true,
      },
      {
        ...drawText(`${name} · ${writtenAt.slice(0, 10)} · Winnow ${version}`, width),
        color: palette.muted,
        margin: [0, 4, 0, 0],
      },
      ...drawBlocks(blocks, width),
    ],
    footer: (page, count) => ({
      columns: [
        structuredClone(footerName),
        { text: `Page ${page} of ${count}`, alignment: 'right', width: 100, fontSize: 8 },
      ],
      color: palette.muted,
      margin: [margin, 18, margin, 0],
    }),
    pageBreakBefore,
  })
  return { bytes: await document.getBuffer(), warnings }
}
