import { z } from 'zod'
import { countOf } from '../../src-shared/format.ts'
import { highest } from '../compute/statistics.ts'
import { damagedModel, mostInputs, unsupportedModel, type InputSpec } from './runtime.ts'
import { buildEnsemble, linkOf, treeRuntime, type TreeRuntime, type TreeSource } from './trees.ts'

const objectives = {
  identity: ['regression', 'regression_l1', 'huber', 'fair', 'quantile', 'mape'],
  exp: ['poisson', 'gamma', 'tweedie'],
  sigmoid: ['binary', 'cross_entropy'],
  softplus: ['cross_entropy_lambda'],
  softmax: ['multiclass'],
}

const unsupported = (what: string) => unsupportedModel('LightGBM', what)
const damaged = (cause: string) => damagedModel('LightGBM', cause)

type Fields = Map<string, string>

function fieldsOf(block: string): Fields {
  return new Map(
    block.split('\n').map((line) => {
      const [key, ...value] = line.trimEnd().split('=')
      return [key, value.join('=')]
    }),
  )
}

const wordsOf = (fields: Fields, key: string) => (fields.get(key) ?? '').split(' ').filter(Boolean)
const numbersOf = (fields: Fields, key: string) =>
  wordsOf(fields, key).map((word) => Number(word.replace('inf', 'Infinity')))

function countIn(fields: Fields, key: string, most: number): number {
  const [count] = numbersOf(fields, key)
  if (Number.isInteger(count) && count >= 0 && count <= most) return count
  throw damaged(`its ${key} is "${fields.get(key) ?? ''}"`)
}

function categoriesIn(words: number[]): Set<number> {
  const categories = new Set<number>()
  words.forEach((word, index) => {
    for (let bit = 0; bit < 32; bit++) if ((word >>> bit) & 1) categories.add(index * 32 + bit)
  })
  return categories
}

/** A child below zero is the leaf `~child`. */
function sourceOf(fields: Fields, output: number, scale: number): TreeSource {
  if (fields.get('is_linear') === '1') throw unsupported('linear trees (linear_tree)')
  const [inputs, thresholds, decisions, lefts, rights, leaves, boundaries, bits] = [
    'split_feature',
    'threshold',
    'decision_type',
    'left_child',
    'right_child',
    'leaf_value',
    'cat_boundaries',
    'cat_threshold',
  ].map((key) => numbersOf(fields, key))
  return {
    root: fields.get('num_leaves') === '1' ? -1 : 0,
    nodeAt(id) {
      if (id < 0) return [{ output, value: leaves[~id] * scale }]
      const [decision, threshold] = [decisions[id], thresholds[id]]
      if (!Number.isInteger(decision)) return undefined
      const split = { input: inputs[id], left: lefts[id], right: rights[id] }
      // The decision's bit 0 marks a category and bit 1 sends gaps left. Bits 2 and 3 say what a gap is.
      if (decision & 1) {
        if (boundaries[threshold + 1] === undefined) return undefined
        return {
          ...split,
          test: categoriesIn(bits.slice(boundaries[threshold], boundaries[threshold + 1])),
          gapGoesLeft: false,
        }
      }
      const gaps = (['read as zero', 'zero too', 'apart'] as const)[(decision >> 2) & 3]
      const gapGoesLeft = gaps === 'read as zero' ? threshold >= 0 : (decision & 2) !== 0
      return { ...split, test: threshold, gapGoesLeft, zeroIsGap: gaps === 'zero too' }
    },
  }
}

const pandasSchema = z
  .array(z.array(z.union([z.string(), z.number(), z.boolean()]).transform(String)))
  .nullable()

/** The Python package adds the categories of each pandas column that has them, without saying which columns. */
function pandasLevels(trailer: string): string[][] {
  try {
    return pandasSchema.parse(JSON.parse(/^pandas_categorical:(.*)$/m.exec(trailer)?.[1] ?? 'null')) ?? []
  } catch {
    throw damaged('its list of pandas categories cannot be read')
  }
}

function inputsOf(header: Fields, trailer: string, count: number) {
  const names = wordsOf(header, 'feature_names')
  if (names.length !== count) throw damaged(`it names ${names.length} of its ${count} features`)
  const ranges = wordsOf(header, 'feature_infos')
  const declared = /^\[categorical_feature: ([\d,]*)\]/m.exec(trailer)?.[1].split(',') ?? []
  const inputs = names.map((name, index): InputSpec => {
    const listed = /^-?\d/.test(ranges[index] ?? '') || declared.includes(String(index))
    // Either "[low:high]", or a list of codes in which −1 stands for the rare ones, or "none".
    const seen = (ranges[index]?.match(/[^[:\]]+/g) ?? [])
      .map(Number)
      .filter((end) => (listed ? end >= 0 : !Number.isNaN(end)))
    return {
      name,
      kind: listed ? 'category' : 'number',
      ...(seen.length > 0 && { range: [seen.reduce((a, b) => Math.min(a, b)), highest(seen)] }),
    }
  })
  // Without one of pandas' lists, a number is its own code.
  return { inputs, unplacedLevels: pandasLevels(trailer), codesAreNumbers: true }
}

export function loadLightGbm(text: string): TreeRuntime {
  const end = text.search(/^end of trees/m)
  if (end < 0) throw damaged('it lacks the line "end of trees"')
  const trailer = text.slice(end)
  if (/^parameters:/m.test(trailer) && !/^end of parameters/m.test(trailer))
    throw damaged('it lacks the line "end of parameters"')
  const [header, ...blocks] = text
    .slice(0, end)
    .split(/^Tree=\d+/m)
    .map(fieldsOf)
  const [objective = 'custom', ...settings] = wordsOf(header, 'objective')
  const link = settings.includes('sqrt') ? 'signed-square' : linkOf(objective, objectives)
  if (!link) throw unsupported(`the objective ${objective}`)
  const inputs = countIn(header, 'max_feature_idx', mostInputs) + 1
  const outputs = countIn(header, 'num_tree_per_iteration', 10_000)
  const listed = wordsOf(header, 'tree_sizes').length
  if (outputs === 0 || blocks.length % outputs !== 0 || (listed > 0 && listed !== blocks.length))
    throw damaged(`it holds ${blocks.length} trees, which is not the number that it declares`)

  const slope = Number(
    settings.find((setting) => setting.startsWith('sigmoid:'))?.slice('sigmoid:'.length) ?? 1,
  )
  const scale = header.has('average_output') ? (slope * outputs) / blocks.length : slope
  const trees = buildEnsemble(
    'LightGBM',
    { inputs, base: Array<number>(outputs).fill(0), link, single: false },
    blocks.map((fields, index) => sourceOf(fields, index % outputs, scale)),
  )
  return treeRuntime(trees, {
    summary: `LightGBM, ${countOf(blocks.length, 'tree')}, objective ${objective}`,
    ...inputsOf(header, trailer, inputs),
    notes: [],
  })
}
