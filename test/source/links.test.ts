import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'

const anchorsOf = (path) =>
  [...readFileSync(path, 'utf8').matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )

test('every link of the manual leads to a file and a heading that exist', () => {
  const pages = globSync(['*.md', 'docs/**/*.md'], { cwd: packagePath() })
  expect(pages).toContain('README.md')
  const broken = pages.flatMap((page) =>
    [...readFileSync(packagePath(page), 'utf8').matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g)]
      .filter(([, file, anchor]) => {
        const path = packagePath(file ? join(dirname(page), file) : page)
        return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))
      })
      .map(([link]) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})
