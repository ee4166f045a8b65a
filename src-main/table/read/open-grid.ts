import { extname } from 'node:path'
import { fileTypeFromBuffer } from 'file-type'
import { WinnowError } from '../../../src-shared/errors.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { openParquet, openWorkbook } from './binary/open.ts'
import { openDelimited } from './delimited.ts'
import { foreignFile } from './foreign-files.ts'
import type { Grid, SourceFile } from './grid.ts'
import type { Leniency } from './text.ts'

const zippedWorkbooks = ['xlsx', 'xlsm', 'xltx', 'xltm', 'ods', 'numbers', 'zip']

/** Their lines can fall into columns by chance. */
const textsThatAreNoTables = ['py', 'r', 'sql', 'sh', 'js', 'ts', 'sas', 'do', 'sps', 'por']

/** By its contents, since exports often carry the wrong extension. */
export async function openGrid(
  file: SourceFile,
  reading: Reading,
  signal?: AbortSignal,
  leniency: Leniency = {},
): Promise<Grid> {
  const format = (await fileTypeFromBuffer(file.bytes))?.ext ?? ''
  if (zippedWorkbooks.includes(format) || format === 'cfb')
    return openWorkbook(file, reading, format !== 'cfb', signal)
  // A first column named PAR1, BMI or GIF starts as these formats do.
  if (format === 'parquet' && file.bytes.includes(0)) return openParquet(file, signal)
  const foreign = ['bmp', 'gif'].includes(format) ? null : foreignFile(file.name, format)
  if (foreign) throw foreign
  // Pickles and Stata and SAS files have no signature that is told. Once they fail as text, their name says what they are.
  const extension = extname(file.name).slice(1).toLowerCase()
  const named = foreignFile(file.name, extension)
  if (named && textsThatAreNoTables.includes(extension)) throw named
  return openDelimited({ ...file, isGzipped: format === 'gz', ...leniency }, reading).catch((error) => {
    throw named && error instanceof WinnowError && error.code !== 'bad-request' ? named : error
  })
}
