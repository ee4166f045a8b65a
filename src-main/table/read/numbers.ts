export type DecimalMark = '.' | ','

/** What a number's spelling gives away. Bits, so that a column's can be gathered cheaply. */
export const clue = {
  decimalPoint: 1,
  decimalComma: 2,
  /** As in 1.234, where the mark may be a decimal mark or group thousands. */
  unsurePoint: 4,
  unsureComma: 8,
  /** Leading zeros, or more digits than a number can hold. */
  code: 16,
  percent: 32,
  currency: 64,
}

/** Of the number that was read last. A second return value would cost an allocation for each cell. */
export const lastNumber = { clues: 0, currency: '' }

const powersOfTen = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`))

/** Gives NaN for a text that is no number. `decimal` decides only where the text itself does not. */
export function readNumber(text: string, decimal: DecimalMark): number {
  const first = text.charCodeAt(0) === 45 ? 1 : 0
  let digits = 0
  let markAt = -1
  let mark = 0
  for (let at = first; at < text.length; at++) {
    const character = text.charCodeAt(at)
    if (character >= 48 && character <= 57) digits = digits * 10 + (character - 48)
    else if ((character === 46 || character === 44) && markAt < 0) {
      markAt = at
      mark = character
    } else return readDecorated(text, decimal)
  }
  const length = text.length - first - (markAt < 0 ? 0 : 1)
  if (length === 0) return NaN
  const leadingZero = text.charCodeAt(first) === 48
  let value = digits
  if (markAt < 0) {
    lastNumber.clues = (leadingZero && length > 1) || digits > Number.MAX_SAFE_INTEGER ? clue.code : 0
    if (length > 15) return finite(Number(text))
  } else {
    const places = text.length - markAt - 1
    const unsure = places === 3 && length > 3 && length < 7 && !leadingZero
    if (mark === 46) lastNumber.clues = unsure ? clue.unsurePoint : clue.decimalPoint
    else lastNumber.clues = unsure ? clue.unsureComma : clue.decimalComma
    if (length > 15) return finite(Number(mark === 46 ? text : text.replace(',', '.')))
    // Both sides are exact, so the quotient is rounded once, as Number() rounds it.
    if (!unsure || mark === decimal.charCodeAt(0)) value /= powersOfTen[places]
  }
  return first ? 0 - value : value
}

const finite = (value: number) => (Number.isFinite(value) ? value + 0 : NaN)

const currency = String.raw`(?:[A-Z]{1,2}\$|\$(?:US|CA|AU)|\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|kr\.?|zł)`
const decorated = new RegExp(
  String.raw`^([-+−–(]?)\s?(${currency})?\s?([-+−(]?)([\d.,](?:[\d.,'’\s]*[\d.,])?)(?:[eE]([-+]?\d{1,3}))?\s?(?:(%)|(${currency}))?([-)]?)$`,
  'u',
)
const scientific = /^-?\d\.\d+[eE][-+]?\d+$/
const ungrouped = /^(\d*)(?:([.,])(\d*))?$/
// The second form of group is India's: 12,34,567.
const grouped = /^([1-9]\d{0,2}([.,'’\s])(?:\d{3}\2)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})(?:([.,])(\d*))?$/

function readDecorated(cell: string, decimal: DecimalMark): number {
  if (scientific.test(cell)) {
    lastNumber.clues = clue.decimalPoint
    return finite(Number(cell))
  }
  // Keyboards for Chinese and Japanese type full-width digits.
  const text = cell.trim().replace(/[\uFF01-\uFF5E]/g, (wide) => wide.normalize('NFKC'))
  const parts = text.length <= 60 && decorated.exec(text)
  if (!parts) return NaN
  const [, outerSign, before, innerSign, body, exponent, percent, after, closing] = parts
  const sign = outerSign + innerSign + closing
  if (sign.length > 1 ? sign !== '()' : sign === '(' || sign === ')') return NaN

  let plain: string
  if (ungrouped.test(body)) {
    const value = readNumber(body, decimal)
    if (Number.isNaN(value)) return NaN
    const unsure = lastNumber.clues & (clue.unsurePoint | clue.unsureComma)
    if (unsure && exponent) lastNumber.clues = body.includes('.') ? clue.decimalPoint : clue.decimalComma
    plain = unsure && !exponent ? String(value) : body.replace(',', '.')
  } else {
    const groups = grouped.exec(body)
    if (!groups) return NaN
    const [, whole, separator = ',', mark, fraction = ''] = groups
    if (mark === separator) return NaN
    if (mark === '.' || separator === ',') lastNumber.clues = clue.decimalPoint
    else lastNumber.clues = mark === ',' || separator === '.' ? clue.decimalComma : 0
    plain = `${whole.replace(/\D/g, '')}.${fraction}`
  }
  if (percent) lastNumber.clues |= clue.percent
  if (before || after) {
    lastNumber.clues |= clue.currency
    lastNumber.currency = before ?? after
  }
  const value = Number(`${plain}e${Number(exponent ?? 0) - (percent ? 2 : 0)}`)
  return finite(sign === '' || sign === '+' ? value : -value)
}
