import type { Diagnostics } from '../../../src-shared/api/selection.ts'
import {
  followUpOf,
  horizonOf,
  kaplanMeier,
  riskOf,
  riskSets,
} from '../../../src-shared/scoring/follow-up.ts'
import { range, sum } from '../../compute/statistics.ts'
import type { TargetRows } from '../target-kind.ts'

const groupNames = [['All rows'], ['Low risk', 'High risk'], ['Low risk', 'Middle risk', 'High risk']]
const rowsPerCalibrationGroup = 30
const mostCalibrationGroups = 10
/** A curve's steps are drawn together until they come to this much. */
const resolution = 0.005

/** Groups of about equal size, lowest first. Equal predictions stay together, so there may be fewer than `count`. */
function riskGroups(hazards: Float64Array, count: number): number[][] {
  const order = range(hazards.length).sort((a, b) => hazards[a] - hazards[b])
  const middles = new Map<number, number>()
  let before = 0
  for (const [hazard, { length }] of Map.groupBy(order, (row) => hazards[row]))
    middles.set(hazard, (before += length) - length / 2)
  const groupOf = (row: number) => Math.floor((count * (middles.get(hazards[row]) ?? 0)) / order.length)
  return [...Map.groupBy(order, groupOf).values()]
}

/** Kaplan–Meier curves by risk group, and the predicted against the Kaplan–Meier risk at the horizon. */
export function diagnoseSurvival({ rows, target, weights }: TargetRows, hazards: Float64Array): Diagnostics {
  const followUp = followUpOf(target)
  const horizon = horizonOf(target)
  const weightOf = (row: number) => weights?.[row] ?? 1
  const curveOf = (group: number[]) => [
    { time: 0, surviving: 1 },
    ...kaplanMeier(riskSets(followUp, group, weightOf)),
  ]

  const count = Math.min(Math.max(Math.floor(rows / rowsPerCalibrationGroup), 2), mostCalibrationGroups)
  const calibration = riskGroups(hazards, count).flatMap((group) => {
    const curve = curveOf(group)
    const at = curve.findLastIndex(({ time }) => time <= horizon)
    const { time, surviving } = curve[at]
    // A group that was all censored earlier shows nothing of the horizon.
    if (at === curve.length - 1 && time < horizon && surviving > 0) return []
    const predicted = sum(group.map((row) => weightOf(row) * riskOf(hazards[row]))) / sum(group.map(weightOf))
    return { predicted, observed: 1 - surviving, rows: group.length }
  })

  const groups = riskGroups(hazards, groupNames.length).map((group, place, { length }) => {
    let drawn = Infinity
    const points = curveOf(group).filter(({ surviving }, at, curve) => {
      const isDrawn = drawn - surviving >= resolution || at === curve.length - 1
      if (isDrawn) drawn = surviving
      return isDrawn
    })
    const events = sum(group.map((row) => followUp.events[row]))
    return { name: groupNames[length - 1][place], rows: group.length, events, points }
  })
  return { roc: [], calibration, confusion: null, residuals: [], kaplanMeier: { horizon, groups } }
}
