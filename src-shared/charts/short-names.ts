const lettersOf = (text: string) => [...text.replace(/\s+/g, ' ')]

/** Cuts the middle out of a long name, since names often differ only at their ends. */
export function cutMiddle(text: string, longest: number): string {
  const letters = lettersOf(text)
  if (letters.length <= longest) return letters.join('')
  const tail = Math.floor((longest - 1) / 3)
  return `${letters.slice(0, longest - 1 - tail).join('')}…${letters.slice(-tail).join('')}`
}

const leastRoom = 14
const mostLeadIn = 6

/** Shortens the names of one chart. Those that would then read alike keep the part where they begin to differ. */
export function shortNames(names: readonly string[], longest: number): (name: string) => string {
  const spaced = (name: string) => lettersOf(name).join('')
  const short = new Map<string, string>()
  for (const [cut, alike] of Map.groupBy(new Set(names.map(spaced)), (name) => cutMiddle(name, longest))) {
    if (alike.length === 1) {
      short.set(alike[0], cut)
      continue
    }
    const all = alike.map(lettersOf)
    let same = 0
    while (all.every((letters) => letters[same] === all[0][same])) same++
    // From the start of the word that differs, if that is near.
    const wordStart = all[0].slice(0, same).findLastIndex((letter) => !/[\p{L}\p{N}]/u.test(letter)) + 1
    const from = Math.max(wordStart, same - mostLeadIn, 1)
    const head = all[0].slice(0, Math.min(from, Math.floor(longest / 4))).join('')
    const rests = all.map((letters) => letters.slice(from).join(''))
    const shortRest = shortNames(rests, Math.max(leastRoom, longest - head.length - 1))
    alike.forEach((name, at) => short.set(name, `${head}…${shortRest(rests[at])}`))
  }
  return (name) => short.get(spaced(name)) ?? cutMiddle(name, longest)
}
