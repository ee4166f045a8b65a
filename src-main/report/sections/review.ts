import type { Description } from '../../../src-shared/api/description.ts'
import {
  calibrationTable,
  describeCalibration,
  describeGaps,
  gapsTable,
  rowsHint,
  rowsTable,
} from '../../../src-shared/present/review.ts'
import { aside, heading, text, textTable, type Part } from '../blocks.ts'

export const rowsAndGaps = (description: Description): Part => [
  heading('The rows'),
  textTable(rowsTable(description), [3.4, 4, 4, 4]),
  aside(rowsHint),
  heading('Gaps in the kept columns'),
  textTable(gapsTable(description), [4, 3, 6]),
  text(describeGaps(description)),
]

export const calibrationFigures = (description: Description): Part => [
  heading('Calibration slope and intercept'),
  textTable(calibrationTable(description), [1, 1, 1]),
  aside(describeCalibration(description)),
]
