import type { Paper } from '../../src-shared/api/report.ts'
import { defineTask } from '../compute/worker-task.ts'
import type { ReportContents } from './contents.ts'

export const pdfTask = defineTask('report.pdf', async (contents: ReportContents, paper: Paper) => {
  const { renderPdf } = await import('./pdf/document.ts')
  return renderPdf(contents, paper)
})
