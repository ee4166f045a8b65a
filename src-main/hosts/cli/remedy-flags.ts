import { wordMessage, type Message, type Remedy } from '../../../src-shared/message.ts'

const flags: Record<Remedy['remedy'], string> = {
  'choose-encoding': '--encoding',
  'choose-delimiter': '--delimiter',
  'choose-sheet': '--sheet',
  'skip-lines': '--skip-rows',
  'first-row-is-names': '--header',
  'first-row-is-data': '--no-header',
  'choose-decimal-mark': '--decimal',
  'choose-date-order': '--date-order',
  'set-kind': '--kind',
  'mark-missing': '--missing',
  'set-valid-range': '--range',
  'merge-classes': '--merge',
  'choose-target': '--target',
  'set-task': '--task',
  'choose-positive-class': '--positive',
  'choose-exposure': '--exposure',
  'order-grades': '--order',
  'choose-event': '--event',
  'choose-event-value': '--positive',
  'set-horizon': '--horizon',
  'add-target': 'a second --target',
  'filter-rows': '--filter',
  'include-column': '--include',
  'ignore-column': '--ignore',
  'group-rows': '--group',
  'no-group': '--no-group',
  'order-by-time': '--time',
  'order-is-time': '--row-order',
  'test-on': '--test-on',
  'no-limit': '--no-limit-wild',
  'sample-rows': '--sample',
  'set-shapley': '--shapley',
  'refit-each': '--refit-each',
  race: '--race',
  'save-selection': '"winnow select" with --project',
  'wrap-file': '--model',
  'wrap-command': '--command',
  'map-input': '--map',
  'fill-missing-text': '--missing-text',
  'choose-rows': '--rows',
  'explain-image': '--image',
  'explain-text': '--text',
  'set-block': '--block',
  'set-mask': '--mask',
  'copy-project': '--project',
  'export-unchanged': '--verbatim or an .xlsx file',
}

function flagOf({ remedy, column, value }: Remedy): string {
  const argument = column === undefined ? value : `"${column}${value === undefined ? '' : `=${value}`}"`
  return argument === undefined ? flags[remedy] : `${flags[remedy]} ${argument}`
}

export const withFlags = (message: Message): string => wordMessage(message, flagOf)
