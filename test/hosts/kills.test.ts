import { expect, test } from 'vitest'
import { survivesKills } from '../support/kills.ts'

test.for(['engine', 'app'])(
  'a killed %s loses no finished step, and the path ends as if nothing had happened',
  async (victim) => {
    const { kills, paths } = await survivesKills(victim, 4, 1)
    expect(kills).toBe(4)
    expect(paths).toBeGreaterThan(0)
  },
)
