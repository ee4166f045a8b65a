import { taskWords } from '../../../src-shared/catalog/targets.ts'
import { reportedBranch } from '../../../src-shared/choice.ts'
import { countOf, formatCount, formatList, formatNumber } from '../../../src-shared/format.ts'
import { withoutRemedies } from '../../../src-shared/message.ts'
import { describeSplit } from '../../../src-shared/present/split.ts'
import { describeRepair } from '../../../src-shared/repairs.ts'
import { facts, heading, list, section, text, type Part } from '../blocks.ts'
import type { ReportContents } from '../contents.ts'
import { rowsAndGaps } from './review.ts'

function describeTarget({ setup, study: { task, classes, followUp, targets } }: ReportContents): string {
  if (targets) return targets.map((own) => `${own.name}, ${taskWords(own.task)}`).join('; ')
  if (followUp)
    return `${setup.target}, the time until ${setup.event} is ${followUp.states[1]}: ${countOf(followUp.events, 'event')}, and a horizon of ${formatNumber(followUp.horizon)}`
  if (!classes) return `${setup.target}, ${taskWords(task)}`
  if (task === 'ordinal') return `${setup.target}, with the grades ${formatList(classes, 20)}, lowest first`
  if (classes.length === 2) return `${setup.target}: ${classes[1]} (positive) against ${classes[0]}`
  return `${setup.target}, with ${classes.length} classes: ${formatList(classes, 20)}`
}

export function dataSection(contents: ReportContents): Part {
  const { source, setup, study, selection, description } = contents
  const told = [...source.notes, ...study.notes].map(withoutRemedies)
  // The study's note on a repair adds what it changed.
  const repairs = setup.repairs
    .map(describeRepair)
    .map((repair) => told.find((note) => note.startsWith(repair)) ?? repair)
  const notes = told.filter((note) => !repairs.includes(note))
  return [
    section('Data'),
    facts({
      File: `${source.name}: ${countOf(source.rows, 'row')}, ${countOf(source.columns.length, 'column')}`,
      Target: describeTarget(contents),
      Studied: `${countOf(study.variables.length, 'column')} on ${countOf(study.workingRows, 'working row')}`,
      ...(study.sealedRows > 0
        ? {
            'Sealed rows': `${formatCount(study.sealedRows)}, ${describeSplit(setup, study)}`,
          }
        : { Test: 'Nested validation, so that every row is a working row' }),
      Ignored: formatList(setup.ignore, 40),
      Protected: formatList(setup.protect),
      Pinned: formatList(selection ? reportedBranch(selection).pinned : setup.keep),
      Exposure: setup.exposure,
      'Row weights': setup.weight,
      Credit: source.credit,
    }),
    setup.repairs.length > 0 && [
      heading('Repairs'),
      text('These apply on top of the file, which is stored unchanged.'),
    ],
    list(repairs),
    heading('Notes and warnings'),
    list(notes) || text('The checks found nothing to report.'),
    description && rowsAndGaps(description),
  ]
}
