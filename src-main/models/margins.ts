// The scores of ridge and support vector classifiers rank rows, but are on no scale of probability.
import { z } from 'zod'
import { dot, inverseRoot, rowOf, zeros } from '../compute/matrices.ts'
import { mean, range, softmaxRows, sum } from '../compute/statistics.ts'

/** A class's logit is its margin times `slope`, plus its shift. */
export const calibrationSchema = z.object({ slope: z.number(), shifts: z.array(z.number()) })
export type Calibration = z.infer<typeof calibrationSchema>

export const calibratedLogits = ({ slope, shifts }: Calibration, margins: Float64Array): Float64Array =>
  margins.map((margin, at) => slope * margin + shifts[at % shifts.length])

const mostSteps = 50

/** Newton's method on the slope and the first `shifted` shifts. `wanted` holds each row's share for each class. */
function fit(margins: Float64Array, wanted: Float64Array, classes: number, shifted: number) {
  const size = 1 + shifted
  function evaluate(terms: number[]) {
    const calibration = { slope: terms[0], shifts: range(classes).map((k) => terms[1 + k] ?? 0) }
    const chances = softmaxRows(calibratedLogits(calibration, margins), classes)
    const loss = -sum(wanted.map((share, at) => share * Math.log(Math.max(chances[at], Number.MIN_VALUE))))
    return { terms, calibration, chances, loss }
  }
  let now = evaluate(Array<number>(size).fill(0))
  for (let step = 0; step < mostSteps; step++) {
    const [gradient, hessian] = [new Float64Array(size), zeros(size, size)]
    for (let start = 0; start < margins.length; start += classes) {
      const [own, chances] = [margins, now.chances].map((all) => all.subarray(start, start + classes))
      const expected = dot(own, chances)
      for (let k = 0; k < classes; k++) {
        const centred = range(size).map((i) =>
          i === 0 ? own[k] - expected : Number(i - 1 === k) - chances[i - 1],
        )
        for (let i = 0; i < size; i++) {
          gradient[i] -= wanted[start + k] * centred[i]
          for (let j = 0; j < size; j++) hessian.values[i * size + j] += chances[k] * centred[i] * centred[j]
        }
      }
    }
    const root = inverseRoot(hessian, Array<number>(size).fill(1e-9))
    const move = range(size).map((i) =>
      sum(gradient.map((own, j) => own * dot(rowOf(root, i), rowOf(root, j)))),
    )
    if (!(dot(move, gradient) > 1e-10)) break
    let next = now
    for (let reach = 1; reach > 1e-6 && next.loss >= now.loss; reach /= 2)
      next = evaluate(now.terms.map((term, i) => term - reach * move[i]))
    now = next
  }
  return now
}

/**
 * Platt scaling, with his softened labels, so that margins which part the classes give no certainty. The shifts move
 * the point where the likeliest class changes, so they are kept only if they earn their place by BIC.
 */
export function calibrate(margins: Float64Array, labels: number[], classes: number): Calibration {
  const counts = range(classes).map((k) => labels.filter((label) => label === k).length)
  const wanted = margins.map((_, at) => {
    const label = labels[Math.floor(at / classes)]
    return (Number(at % classes === label) * counts[label] + 1) / (counts[label] + classes)
  })
  const [plain, shifted] = [0, classes - 1].map((shifts) => fit(margins, wanted, classes, shifts))
  const earnsShifts = 2 * (plain.loss - shifted.loss) > (classes - 1) * Math.log(labels.length)
  const { slope, shifts } = (earnsShifts ? shifted : plain).calibration
  // A falling slope would hide classes in the wrong order.
  return slope > 0
    ? { slope, shifts }
    : { slope: 0, shifts: counts.map((count) => Math.log((count + 1) / mean(counts))) }
}
