// Which way each kept column acts.
import type { Description, Effect, EffectCurve, TargetDescription } from '../api/description.ts'
import { millisecondsPerDay } from '../days.ts'
import { capitalise, formatEffect, formatNumber, formatPercent } from '../format.ts'
import type { Task } from '../setup.ts'
import type { TextTable } from './tables.ts'

export const gapLevel = '(missing)'

/** With fewer rows, what a model makes of a level or a gap is little but its penalty, however narrow the band. */
export const fewestRows = 5

const calendarNames = {
  month: ' Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' '),
  weekday: 'Mon Tue Wed Thu Fri Sat Sun'.split(' '),
}

export function formatValue(kind: Effect['kind'], value: number | string): string {
  if (typeof value === 'string') return value
  if (kind === 'date') return new Date(value * millisecondsPerDay).toISOString().slice(0, 10)
  if (kind === 'month' || kind === 'weekday') return calendarNames[kind][value] ?? ''
  return formatNumber(value)
}

/** What a curve follows, within a sentence. */
export function outcomeOf({ name, task, classes, horizon }: TargetDescription, curve?: EffectCurve): string {
  const which = classes?.length === 2 ? classes[1] : curve?.class
  const outcomes: Partial<Record<Task, string>> = {
    classification:
      which === undefined ? `the chance of each class of ${name}` : `the chance that ${name} is ${which}`,
    count: `the rate of ${name}`,
    ordinal: `the mean grade of ${name}`,
    survival: `the risk of the event before ${name} passes ${formatNumber(horizon ?? 0)}`,
  }
  return outcomes[task] ?? `the predicted ${name}`
}

const lowestFirst = ({ shape }: EffectCurve) => shape.toSorted((a, b) => a.effect - b.effect)

function swingOf({ shape }: EffectCurve): number {
  const effects = shape.map(({ effect }) => effect)
  return Math.max(0, ...effects) - Math.min(0, ...effects)
}

export const strongestFirst = (effects: Effect[]): Effect[] =>
  effects.toSorted((a, b) => Math.max(...b.curves.map(swingOf)) - Math.max(...a.curves.map(swingOf)))

export function describeCurve(target: TargetDescription, { name, kind }: Effect, curve: EffectCurve): string {
  const outcome = outcomeOf(target, curve)
  if (swingOf(curve) === 0) return `No value of ${name} changes ${outcome}.`
  const [lowest, highest] = [0, -1].map((end) => formatValue(kind, lowestFirst(curve).at(end)?.at ?? ''))
  const more = kind === 'number' ? 'Higher' : 'Later'
  const sentences = {
    up: `${more} ${name} raises ${outcome}`,
    down: `${more} ${name} lowers ${outcome}`,
    mixed: `${name} acts both ways on ${outcome}: it is highest at ${highest} and lowest at ${lowest}`,
    levels: `${capitalise(outcome)} is highest where ${name} is ${highest}, and lowest where it is ${lowest}`,
  }
  return `${sentences[curve.direction ?? 'levels']}${curve.isClear ? '' : ', but by less than the band'}.`
}

export const directionsTable = (target: TargetDescription): TextTable => ({
  headings: ['Column', 'Which way it acts', 'Swing'],
  rows: strongestFirst(target.effects).flatMap((effect) =>
    effect.curves.map((curve) => [
      effect.name,
      describeCurve(target, effect, curve),
      formatEffect(swingOf(curve)),
    ]),
  ),
})

export const directionsHint =
  'On average over the rows, with the other columns as they are. The swing is from the lowest to the highest point of the effect. This is what the model does, and no proof of cause.'

export const describePlots = (target: TargetDescription, { level }: Description): string =>
  `Each plot gives the change in ${outcomeOf(target)}, against the column’s average. The ${formatPercent(level)} band shows how far the curve moves when the model is fitted again on other rows.`

export const effectTable = ({ name, kind, curves }: Effect): TextTable => ({
  headings: [name, ...(curves.length > 1 ? ['Class'] : []), 'Effect', 'Band from', 'Band to'],
  rows: curves.flatMap((curve) =>
    curve.shape.map(({ at, effect, low, high }) => [
      formatValue(kind, at),
      ...(curve.class === undefined ? [] : [curve.class]),
      ...[effect, low, high].map(formatEffect),
    ]),
  ),
})
