import { posix } from 'node:path'
import { expect, test } from 'vitest'
import { sources } from './sources.ts'

function circlesIn(files) {
  const circles = []
  const finished = new Set()
  function visit(path, trail) {
    if (trail.includes(path)) return circles.push([...trail.slice(trail.indexOf(path)), path].join(' → '))
    if (finished.has(path)) return
    for (const [, target] of files.get(path)?.matchAll(/(?:from |import\()'(\.[^']+)'/g) ?? [])
      visit(posix.join(path, '..', target), [...trail, path])
    finished.add(path)
  }
  for (const path of files.keys()) visit(path, [])
  return circles
}

test('no file imports itself by way of others, even for a type', () => {
  const circle = { 'a/b.ts': "import('../c.ts')", 'c.ts': "import type { B } from './a/b.ts'" }
  expect(circlesIn(new Map(Object.entries(circle)))).toEqual(['a/b.ts → c.ts → a/b.ts'])
  expect(sources.size).toBeGreaterThan(100)
  expect(circlesIn(sources)).toEqual([])
})
