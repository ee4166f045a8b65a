export const millisecondsPerDay = 86_400_000

/** The first of January 1970, as a spreadsheet counts its days. */
export const sheetDayOf1970 = 25_569
