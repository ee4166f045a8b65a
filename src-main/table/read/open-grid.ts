import { extname } from 'node:path'
import { fileTypeFromBuffer } from 'file-type'
import { WinnowError } from '../../../src-shared/errors.ts'
import type { Reading } from '../../../src-shared/reading.ts'
import { openParquet, openWorkbook } from './binary/open.ts'
import { openDelimited } from './delimited.ts'
import { foreignFile } from './foreign-files.ts'
import type { Grid, SourceFile } from './grid.ts'

const zippedWorkbooks = ['xlsx', 'xlsm', 'xltx', 'xltm', 'ods', 'numbers', 'zip']

/**
 * By its contents, since exports often carry the wrong extension. `anyLines` lets a later file be one column of
 * sentences, which as a first file would be taken for notes.
 */
export async function openGrid(
  file: SourceFile,
  reading: Reading,
  signal?: AbortSignal,
  { anyLines = false } = {},
): Promise<Grid> {
  const format = (await fileTypeFromBuffer(file.bytes))?.ext ?? ''
  if (zippedWorkbooks.includes(format) || format === 'cfb')
    return openWorkbook(file, reading, format !== 'cfb', signal)
  // A first column named PAR1, BMI or GIF starts as these formats do.
  if (format === 'parquet' && file.bytes.includes(0)) return openParquet(file, signal)
  const foreign = ['bmp', 'gif'].includes(format) ? null : foreignFile(file.name, format)
  if (foreign) throw foreign
  return openDelimited({ ...file, isGzipped: format === 'gz' }, reading, anyLines).catch((error) => {
    if (!(error instanceof WinnowError) || error.code === 'bad-request') throw error
    // It is no table of text either, so its name is all that can say what it is.
    throw foreignFile(file.name, extname(file.name).slice(1).toLowerCase()) ?? error
  })
}
