export { decodeParquetColumn, describeParquet } from './read/binary/parquet.ts'
export { decodeWorkbook } from './read/binary/workbook.ts'
