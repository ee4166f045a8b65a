import { expect, test } from 'vitest'
import { survivesKills } from '../support/kills.ts'

test('a killed engine loses no finished step, and the path ends as if nothing had happened', async () => {
  const { kills, paths } = await survivesKills(4, 1)
  expect(kills).toBe(4)
  expect(paths).toBeGreaterThan(0)
})
