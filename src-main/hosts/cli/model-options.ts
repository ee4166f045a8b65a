import { InvalidArgumentError, Option, type Command } from 'commander'
import type { Call } from '../../../src-shared/api/index.ts'
import type { ModelOrigin, WrappedModel } from '../../../src-shared/api/model.ts'
import { splitWords } from '../../../src-shared/command-words.ts'
import { badRequest } from '../../../src-shared/errors.ts'
import {
  commandSchema,
  outputKindSchema,
  parseImageShape,
  wrappingSchema,
  type ImageShape,
  type Wrapping,
} from '../../../src-shared/wrapping.ts'
import { parseList, parseNumber, parsePairs } from './option-values.ts'
import { printNote } from './output.ts'

export interface ModelOptions extends Omit<Wrapping, 'inputs' | 'trainedOnTheseRows'> {
  model?: string
  command?: string
  commandTimeout?: number
  map?: Wrapping['inputs']
  unseen?: boolean
}

function parseImage(text: string): ImageShape {
  const shape = parseImageShape(text)
  if (shape) return shape
  throw new InvalidArgumentError(
    'Give the height and the width, as in 28x28, or with channels, as in 32x32x3.',
  )
}

const parseInputs = parsePairs((input, column) => ({ input, column }))
const { divide, channels } = wrappingSchema.shape

export const addModelOptions = (command: Command): Command =>
  command
    .optionsGroup('Your own model:')
    .option('--model <file>', 'ONNX, XGBoost, LightGBM, TensorFlow.js, or a project that holds one')
    .addOption(
      new Option(
        '--command <line>',
        'a program that predicts, such as "python serve.py model.pkl"',
      ).conflicts('model'),
    )
    .option(
      '--command-timeout <seconds>',
      'how long one answer may take (default: 120)',
      parseNumber(commandSchema.shape.timeoutSeconds),
    )
    .option(
      '--map <input=column>',
      "the column for one of the model's inputs; #0 is the first unnamed one",
      parseInputs,
    )
    .option('--classes <names>', "the class of each of the model's outputs, in order", parseList)
    .addOption(
      new Option('--output <kind>', 'what the model gives (default: worked out)').choices(
        outputKindSchema.options,
      ),
    )
    .option('--missing-text <text>', 'what a text input is given for a gap (default: read from the model)')
    .option('--image <size>', 'the columns are the pixels of an image, such as 28x28 or 32x32x3', parseImage)
    .addOption(
      new Option('--channels <place>', 'where the model wants the channels').choices(
        channels.unwrap().options,
      ),
    )
    .option('--divide <number>', 'divide every number by this before the model sees it', parseNumber(divide))
    .option('--unseen', 'the model was not trained on these rows')

function originOf({ model, command, commandTimeout }: ModelOptions): ModelOrigin | null {
  if (command === undefined) return model === undefined ? null : { file: model }
  const words = splitWords(command)
  if (words.length > 0) return { command: { words, timeoutSeconds: commandTimeout } }
  throw badRequest('--command is empty: give the program and its arguments, in quotation marks.')
}

/** Wraps the model that the options name, and prints its notes. Null if they name none. */
export async function wrapFromOptions(call: Call, options: ModelOptions): Promise<WrappedModel | null> {
  const from = originOf(options)
  if (!from) return null
  const answers = { ...options, inputs: options.map, trainedOnTheseRows: !options.unseen }
  const wrapping = Object.fromEntries(
    Object.entries(answers).filter(([name]) => name in wrappingSchema.shape),
  )
  const wrapped = await call('model.wrap', { from, wrapping })
  for (const note of [...wrapped.notes, ...(wrapped.score?.warnings ?? [])]) printNote(note)
  return wrapped
}
