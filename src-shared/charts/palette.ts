export interface Palette {
  font: string
  background: string
  text: string
  muted: string
  line: string
  /** For intervals, reference lines and what is of no account. */
  neutral: string
  /** Okabe and Ito's hues, which stay apart under every common kind of colour blindness. */
  series: [blue: string, orange: string, green: string, purple: string, red: string, sky: string]
  /** From negative through zero to positive. */
  diverging: [string, string, string]
}

const font = 'Inter Variable, system-ui, sans-serif'

export const lightPalette: Palette = {
  font,
  background: '#ffffff',
  text: '#1d242b',
  muted: '#57616b',
  line: '#e6e7e3',
  neutral: '#98a0a8',
  series: ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9'],
  diverging: ['#d55e00', '#f4f4f1', '#0072b2'],
}

export const darkPalette: Palette = {
  font,
  background: '#1d2127',
  text: '#e8ebee',
  muted: '#a3adb8',
  line: '#313741',
  neutral: '#727c89',
  series: ['#4fa8e6', '#e6a526', '#2fbf94', '#d98cb7', '#f07f33', '#a9dbf7'],
  diverging: ['#f07f33', '#272c34', '#4fa8e6'],
}
