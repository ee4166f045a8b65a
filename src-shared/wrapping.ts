import { z } from 'zod'

export const modelFormatSchema = z.enum(['onnx', 'xgboost', 'lightgbm', 'tfjs', 'command'])
export type ModelFormat = z.infer<typeof modelFormatSchema>

export const outputKindSchema = z.enum(['value', 'probabilities', 'logits', 'margins'])
export type OutputKind = z.infer<typeof outputKindSchema>

const side = z.int().min(1)

/** An image's columns run row by row, with the channels of one pixel side by side. */
export const imageShapeSchema = z.strictObject({ height: side, width: side, channels: side })
export type ImageShape = z.infer<typeof imageShapeSchema>

export const defaultTimeoutSeconds = 120

/** A program and its arguments, started without a shell in `folder`. */
export const commandSchema = z.strictObject({
  words: z.array(z.string()).min(1),
  folder: z.string(),
  /** How long one answer may take. */
  timeoutSeconds: z.number().positive().max(86_400).default(defaultTimeoutSeconds),
})
export type ModelCommand = z.infer<typeof commandSchema>

/** The analyst's answers on how a model meets a table. What is left out is worked out, or asked for. */
export const wrappingSchema = z.strictObject({
  /** An input without a name is known by its place: "#0", "#1" and so on. */
  inputs: z.array(z.strictObject({ input: z.string(), column: z.string() })).optional(),
  /** The class that each of the model's outputs stands for. */
  classes: z.array(z.string()).min(2).optional(),
  output: outputKindSchema.optional(),
  image: imageShapeSchema.optional(),
  /** Where the model wants an image's channels, when its input's shape allows both. */
  channels: z.enum(['first', 'last']).optional(),
  /** Every number is divided by this before the model sees it. */
  divide: z.number().positive().optional(),
  /** What a text input is given for a gap. */
  missingText: z.string().optional(),
  /** Scores count as in-sample unless this is false. */
  trainedOnTheseRows: z.boolean().optional(),
})
export type Wrapping = z.infer<typeof wrappingSchema>

/** `28x28` or `32x32x3`. Null for anything else. */
export function parseImageShape(text: string): ImageShape | null {
  const [height, width, channels = 1, ...more] = text.split(/[x×]/i).map(Number)
  const { data } = imageShapeSchema.safeParse({ height, width, channels })
  return data && more.length === 0 ? data : null
}
