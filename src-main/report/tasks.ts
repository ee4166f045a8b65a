import type { Paper } from '../../src-shared/api/report.ts'
import { defineTask } from '../compute/worker-task.ts'
import type { Findings } from './findings.ts'

export const pdfTask = defineTask('report.pdf', async (findings: Findings, paper: Paper) => {
  const { renderPdf } = await import('./pdf/document.ts')
  return renderPdf(findings, paper)
})
