import { badModel } from '../../src-shared/errors.ts'
import { countOf } from '../../src-shared/format.ts'
import type { OutputKind, Wrapping } from '../../src-shared/wrapping.ts'
import { range, sum } from '../compute/statistics.ts'
import { levelFinder } from '../table/features.ts'
import { quotedList } from '../table/wording.ts'
import { sortedLikePython } from './bind-input.ts'
import type { Binding } from './binding.ts'
import { type Signature } from './runtime.ts'

const slack = 1e-3

/** Whether each row, gaps aside, could be probabilities. A single number is that of one class of two. */
export function areProbabilities(values: Float64Array, width: number): boolean {
  for (let start = 0; start < values.length; start += width) {
    let total = 0
    for (let i = start; i < start + width; i++) {
      if (values[i] < -slack || values[i] > 1 + slack) return false
      total += values[i]
    }
    if (width > 1 && Math.abs(total - 1) > slack * width) return false
  }
  return true
}

export interface Trial {
  values: Float64Array
  width: number
}

function guessKind(
  { values, width }: Trial,
  hasTwoClasses: boolean,
  { scores }: Signature,
  notes: string[],
): OutputKind {
  if (width === 1 && !hasTwoClasses) return 'value'
  if (areProbabilities(values, width)) {
    if (width === 1)
      notes.push(
        "The model's one output lies between 0 and 1, so it is read as the second class's probability.",
      )
    return 'probabilities'
  }
  if (scores) return scores
  notes.push("The model's outputs are not probabilities, so they are read as logits.")
  return 'logits'
}

function nameClasses(own: string[] | null, count: number, known: string[] | null, notes: string[]): string[] {
  const numbered = range(count).map(String)
  if (!known) return own ?? numbered
  const [asKnown, asOwn] = [levelFinder(known), levelFinder(own ?? [])]
  if (own && known.every((name) => !Number.isNaN(asOwn(name)))) {
    const spelled = new Map(known.map((name) => [asOwn(name), name]))
    return own.map((name, index) => spelled.get(index) ?? name)
  }
  // Classes 0, 1, 2 … stand for whatever a label encoder was given.
  const isEncoded = !own || own.every((name, index) => name === numbered[index])
  if (!isEncoded || known.length !== count)
    return own?.map((name) => known[asKnown(name)] ?? name) ?? numbered
  const sorted = sortedLikePython(known)
  if (sorted.some((name, index) => name !== numbered[index]))
    notes.push(
      `The model does not name its classes, so they are taken in sorted order: ${quotedList(sorted)}.`,
    )
  return sorted
}

/** What the model's numbers mean, from the analyst's answers, the model's own word and a trial, in that order. */
export function planOutputs(
  signature: Signature,
  wrapping: Wrapping,
  trial: Trial,
  targetClasses: string[] | null,
): Pick<Binding, 'output' | 'classes'> & { notes: string[] } {
  const notes: string[] = []
  const { width, values } = trial
  const named = wrapping.classes ?? signature.classes
  const output =
    wrapping.output ??
    signature.output ??
    guessKind(trial, (named ?? targetClasses)?.length === 2, signature, notes)
  if (output === 'value') {
    if (width > 1)
      throw badModel(
        `The model predicts ${width} values for each row, and Winnow studies one target: export a model of that one.`,
      )
    if (wrapping.classes)
      throw badModel(
        'The model predicts a number, so it has no classes: leave them out, or say that its output is probabilities or logits.',
      )
    return { output, classes: null, notes }
  }
  const count = Math.max(2, width)
  if (named && (named.length !== count || new Set(named).size !== count))
    throw badModel(
      `The model gives ${countOf(width, 'number')} for each row, which is not one for each of the classes ${quotedList(named)}: name ${count} different classes in the model's order.`,
    )
  if (output === 'probabilities' && !areProbabilities(values, width))
    throw notProbabilities(values.subarray(0, width))
  if (output === 'logits' && width > 1 && areProbabilities(values, width))
    notes.push('The outputs are read as logits, but they look like probabilities already.')
  return {
    output,
    classes: wrapping.classes ?? nameClasses(signature.classes, count, targetClasses, notes),
    notes,
  }
}

export const notProbabilities = (row: Float64Array): Error =>
  badModel(
    `The model's outputs are not all probabilities (one row ${row.length > 1 ? 'sums to' : 'has'} ${sum(row).toPrecision(4)}): if they are logits, say so.`,
  )
