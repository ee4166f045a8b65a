import { saveAs } from './save.ts'

export const tableFormats = {
  excel: { label: 'Excel', name: 'Excel', extension: 'xlsx', verbatim: false },
  csv: { label: 'CSV for spreadsheets', name: 'CSV', extension: 'csv', verbatim: false },
  verbatim: { label: 'CSV for programs', name: 'CSV', extension: 'csv', verbatim: true },
}

/** Excel at first, since it alone neither runs nor changes any text. */
export const tableFormat = $state<{ chosen: keyof typeof tableFormats }>({ chosen: 'excel' })

export function saveTable(
  stem: string,
  write: (path: string, verbatim: boolean) => Promise<unknown>,
): Promise<void> {
  const { extension, verbatim } = tableFormats[tableFormat.chosen]
  return saveAs(`${stem}.${extension}`, (path) => write(path, verbatim))
}
