// Files that are no table, or a table that Winnow does not read, and what to do with each.
import { badFile, type WinnowError } from '../../../src-shared/errors.ts'

const chooseTable = 'Choose a CSV, Excel or Parquet file.'
const unpack = 'Unpack it, and choose the table inside.'

const kinds: [extensions: string, what: string, mend: string][] = [
  [
    'sav zsav por',
    'an SPSS file, which Winnow does not read',
    'In SPSS, choose File > Export > CSV Data, and save the value labels in place of the values. Codes for missing are saved as they are, so mark them as missing in Winnow.',
  ],
  [
    'dta',
    'a Stata file, which Winnow does not read',
    'In Stata, run: export delimited using table.csv. That keeps the value labels.',
  ],
  [
    'sas7bdat xpt',
    'a SAS file, which Winnow does not read',
    'In SAS, run: proc export data=NAME outfile="table.csv" dbms=csv; run;',
  ],
  [
    'pkl pickle joblib',
    'a Python pickle, which Winnow does not read',
    'If it holds a data frame, save that with to_parquet or to_csv.',
  ],
  ['rds rda rdata', 'an R data file, which Winnow does not read', 'In R, save the table with write.csv.'],
  ['arrow feather', 'an Arrow (Feather) file, which Winnow does not read', 'Save it as Parquet or CSV.'],
  ['npy npz', 'a NumPy array, which Winnow does not read', 'Save it as CSV, with column names.'],
  ['sqlite', 'an SQLite database', 'Export its table as CSV. If it is a Winnow project, open it as one.'],
  ['pdf', 'a PDF document', 'Export the table from the program that made it, as CSV or Excel.'],
  ['docx odt pptx rtf', 'a document or a presentation', 'Copy its table into a spreadsheet, and save that.'],
  ['png jpg jpeg gif bmp tif tiff webp heic', 'a picture, not a table', chooseTable],
  ['bz2 xz zst 7z rar tar tar.gz', 'an archive', unpack],
  ['py r sql sh js ts sas do sps', 'a script, not a table', chooseTable],
  ['md', 'a text document, not a table', chooseTable],
  ['onnx', 'a model, not a table', chooseTable],
]

/** Null for an extension that is not listed. */
export function foreignFile(name: string, extension: string | undefined): WinnowError | null {
  const [, what, mend] = kinds.find(([extensions]) => extensions.split(' ').includes(extension ?? '')) ?? []
  return what ? badFile(`${name} is ${what}. ${mend}`) : null
}
