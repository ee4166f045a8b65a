// Format 1 saved no conclusion of the sealed test, but worked it out at each reading by this rule. Never change it.
import type { Decision } from '../../../src-shared/api/selection.ts'
import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
import { countOf, formatEstimate, formatIndex, formatList } from '../../../src-shared/format.ts'
import type { Archive } from '../../evaluation/archive.ts'
import { compareByClass, compareModels, type Rivals, type Truth } from '../../evaluation/comparison.ts'
import { pairedInterval } from '../../evaluation/intervals.ts'
import { ordersRows } from '../../evaluation/rare-class.ts'
import { rowLosses } from '../../targets/kinds.ts'
import { strictLevel } from './recommendation.ts'

export function conclusionOfFormat1(
  archive: Archive,
  { columns, kept, truth, sealed }: { columns: string[]; kept: string[]; truth: Truth; sealed: Rivals },
  decision: Decision,
): { text: string; predicts: boolean } {
  const { level, cutoff } = decision
  const strict = strictLevel(level)
  const models = [sealed.all, sealed.kept]
  const guessLosses = rowLosses(truth, sealed.baseline)
  const saved = models.map((one) => rowLosses(truth, one).map((loss, row) => guessLosses[row] - loss))
  const needed = archive.gain(columns, level).low > 0 ? level : strict
  const isShown =
    saved.some((one) => pairedInterval(truth, one, needed).low > 0) ||
    models.some((one) => ordersRows(truth, one, sealed.baseline))
  const hasSignal = archive.gain(columns, strict).low > 0 || archive.ordersRows(columns)
  const predicts = isShown || (hasSignal && saved.some((one) => pairedInterval(truth, one, level).high > 0))

  const rows = countOf(truth.rows, 'sealed row')
  const metrics = compareModels(truth, sealed, decision)
  const headline = metrics.find(({ metric }) => metric === decision.metric) ?? metrics.at(0)
  if (!headline) return { predicts, text: `The ${rows} do not vary enough to be scored.` }
  const { metric, loss, baseline } = headline
  const { name, task, classes } = truth.target
  const [format, label] = [metricFormat(metric), metricLabel(metric, task)]
  const guessing = `guessing scores ${format(baseline)}${metric === 'sensitivity' && baseline === 1 ? ' by flagging every row' : ''}`
  const scores = `${label} is ${format(headline.kept.value)} with the kept columns and ${format(headline.all.value)} with all; ${guessing}.`
  const tolerance = metric === decision.metric ? decision.tolerance : null
  const worse = tolerance !== null && loss.high <= tolerance ? 'almost as well as' : 'less well than'
  const [howWell, beyondNoise] =
    loss.low > 0
      ? [worse, 'is more than noise']
      : loss.high < 0
        ? ['better than', 'is a gain']
        : ['about as well as', 'cannot be told from nothing']
  const standing =
    tolerance === null
      ? beyondNoise
      : `${loss.high <= tolerance ? 'is within' : loss.low > tolerance ? 'is over' : 'may be over'} the tolerance of ${format(tolerance)}`
  const all = columns.length
  const negative = compareByClass(truth, sealed, decision).find((slice) => slice.name === classes?.[0])
  const sentences = [
    !predicts
      ? `Nothing predicts the target, ${name}: on ${rows}, no model does better than chance by more than noise. ${scores} The choice of columns means nothing.`
      : kept.length === all
        ? `Every column is kept. On ${rows}, ${label} is ${formatEstimate(headline.all, format)}; ${guessing}.`
        : `${kept.length} of the ${all} columns ${kept.length === 1 ? 'predicts' : 'predict'} ${name} ${howWell} all ${all}: ${formatList(kept, 8)}. On ${rows}, ${scores} The loss of ${formatEstimate(loss, format)} ${standing}.`,
    predicts && !isShown && 'These rows are too few to confirm that either model beats guessing.',
    metric === 'sensitivity' &&
      negative &&
      `At this cut-off of ${cutoff}, specificity is ${formatIndex(negative.kept)} with the kept columns and ${formatIndex(negative.all)} with all.`,
  ]
  return { predicts, text: sentences.filter(Boolean).join(' ') }
}
