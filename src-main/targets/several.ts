import { weightedMean } from '../../src-shared/scoring/row-scores.ts'
import { remembered } from '../compute/remembered.ts'
import { sum } from '../compute/statistics.ts'
import { placesOf } from './parts.ts'
import type { EncodedTarget, RowLoss, TargetKind, TargetRows } from './target-kind.ts'

/** What is asked of each target, given here so that this file need not import the list that holds it. */
interface OfPart {
  kindOf(target: EncodedTarget): TargetKind
  guessFrom(data: TargetRows): Float64Array
  guessesFor(rows: number, guess: Float64Array): Float64Array
  lossFittedTo(data: TargetRows, predictions: Float64Array): RowLoss
}

/** `own` is room for the target's predictions alone, which is how its loss reads them. */
const placesIn = remembered(({ parts = [], values }: EncodedTarget) =>
  placesOf(parts).map((place) => ({ ...place, own: new Float64Array(values.length * place.width) })),
)

/** Several targets of any kind but survival. Each one's loss is a share of its own guess's, so that all count alike. */
export function severalOf({ kindOf, guessFrom, guessesFor, lossFittedTo }: OfPart): TargetKind {
  const partsOf = ({ parts = [] }: EncodedTarget) => parts.map((part) => ({ part, kind: kindOf(part) }))

  function scaleOf(data: TargetRows) {
    const guesses = guessesFor(data.rows, guessFrom(data))
    const loss = lossFittedTo(data, guesses)
    const losses = data.target.values.map((_, row) => loss(data.target, guesses, row))
    return { loss, ofGuess: weightedMean(data, losses) || 1 }
  }

  return {
    outputs: (whole) => sum(placesIn(whole).map(({ width }) => width)),
    isSquaredError: false,
    cases: (whole) => Math.min(...partsOf(whole).map(({ part, kind }) => kind.cases(part))),
    strata: (whole) => partsOf(whole).flatMap(({ part, kind }) => kind.strata(part) ?? [])[0] ?? null,
    // An effect on one target alone saves only that target's part of the loss.
    evenness: (_, whole) => 1 / partsOf(whole).length,
    diagnose: () => ({ roc: [], calibration: [], confusion: null, residuals: [] }),

    outcome(whole, row, output) {
      const places = placesIn(whole)
      const { target, first } = places[places.findLastIndex((place) => place.first <= output)]
      return kindOf(target).outcome(target, row, output - first)
    },

    lossFittedTo(data) {
      const scales = partsOf(data.target).map(({ part }) => scaleOf({ ...data, target: part }))
      return (whole, predictions, row) => {
        const start = (row * predictions.length) / whole.values.length
        let total = 0
        placesIn(whole).forEach(({ target, first, width, own }, part) => {
          for (let k = 0; k < width; k++) own[row * width + k] = predictions[start + first + k]
          total += scales[part].loss(target, own, row) / scales[part].ofGuess
        })
        return total / scales.length
      }
    },

    guess: (whole, rows, weightOf) =>
      Float64Array.from(partsOf(whole).flatMap(({ part, kind }) => [...kind.guess(part, rows, weightOf)])),

    training() {
      throw new Error('Several targets are fitted one at a time.')
    },
  }
}
