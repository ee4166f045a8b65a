import { wordMessage, type Message, type Remedy } from '../../src-shared/message.ts'

function controlOf({ remedy, value }: Remedy): string | undefined {
  const controls: Partial<Record<Remedy['remedy'], string>> = {
    'choose-encoding': '“Encoding”',
    'choose-delimiter': '“Delimiter”',
    'choose-sheet': '“Sheet”',
    'skip-lines': '“Lines to skip”',
    'set-header-rows': '“Header rows”',
    'keep-totals': '“Totals: Keep” under Reading options',
    'read-as-written': '“Cells: As written” under Reading options',
    'first-row-is-names': '“First row: Column names”',
    'first-row-is-data': '“First row: Data”',
    'choose-decimal-mark': value ? (value === '.' ? '“Point”' : '“Comma”') : '“Decimal mark”',
    'choose-date-order': value
      ? `“Dates: ${{ dmy: 'Day', mdy: 'Month', ymd: 'Year' }[value]} first”`
      : '“Dates”',
    'set-kind': value && `the type “${value}”`,
    'mark-missing': '“Mark values as missing” under Repairs',
    'merge-classes': '“Merge classes” under Repairs',
    'set-task': `${value} under “Predict it as”`,
    'choose-positive-class': '“Positive class”',
    'choose-exposure': '“Exposure”',
    'order-grades': '“Grades, lowest first”',
    'choose-event': '“Event column”',
    'choose-event-value': '“Event value”',
    'set-horizon': '“Horizon”',
    'add-target': '“Add a target”',
    'filter-rows': 'a row filter under Repairs',
    'include-column': 'the role “Feature”',
    'ignore-column': 'the role “Ignored”',
    'set-shapley': '“Shapley effects” under Method',
    'fill-missing-text': `${value} as “Text for a gap”`,
    'copy-project': '“A copy of the project” under Report',
    'export-unchanged': 'the format “Excel” or “CSV for programs”',
  }
  return controls[remedy]
}

export const withControls = (message: Message): string => wordMessage(message, controlOf)
