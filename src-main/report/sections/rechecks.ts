import type { Recheck } from '../../../src-shared/api/recheck.ts'
import { countOf } from '../../../src-shared/format.ts'
import { withoutRemedies } from '../../../src-shared/message.ts'
import {
  biasTable,
  byConcern,
  driftTable,
  periodTable,
  scoreTable,
} from '../../../src-shared/present/recheck.ts'
import { aside, heading, list, section, textTable, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'

function recheckBlocks(recheck: Recheck): Part {
  const { file, at, summary, notes, drift, overTime, task } = recheck
  const notable = drift.filter(
    ({ role, shift, newCategoryRows }) =>
      role !== 'removed' || !['none', 'unclear'].includes(shift) || newCategoryRows > 0,
  )
  return [
    heading(`${file.name}: ${countOf(file.rows, 'row')}, checked on ${at.slice(0, 10)}`),
    list(summary),
    textTable(scoreTable(recheck), [2.4, 3.4, 3.4, 3.4, 3.4]),
    textTable(biasTable(recheck), [6, 2, 2, 5]),
    overTime && textTable(periodTable(overTime, task), [6, 1.5, 4.5, 4.5]),
    textTable(driftTable(byConcern(notable)), [3, 1.7, 1.6, 1.2, 2.8, 2.4, 3], [0, 1, 2, 6]),
    aside('PSI is the population stability index.'),
    [...notes.map(withoutRemedies), `SHA-256 ${file.sha256}`].map(aside),
  ]
}

export const rechecksSection = ({ rechecks }: ReportContents): Part =>
  rechecks.length > 0 ? [section('The choice on newer data'), rechecks.flatMap(recheckBlocks)] : []
