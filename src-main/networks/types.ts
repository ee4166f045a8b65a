/** A row is `inputs` numbers, best near unit scale. Inputs that are exactly 0 cost next to nothing. */
export interface MlpArchitecture {
  kind: 'mlp'
  inputs: number
  hidden: number[]
  outputs: number
}

/** A row is an image, line by line with channels last. There is one output for each block, line by line. */
export interface UnetArchitecture {
  kind: 'unet'
  height: number
  width: number
  channels: number
  /** The side of a block in pixels. Blocks at the right and bottom edges may be partial. */
  block: number
  /** The channels at each level. Each level has half the resolution of the one before. */
  filters: number[]
}

/** A row is `length` token ids below `vocabulary`, padded at the end with 0. There is one output for each. */
export interface SequenceArchitecture {
  kind: 'sequence'
  length: number
  vocabulary: number
  filters: number
}

export type Architecture = MlpArchitecture | UnetArchitecture | SequenceArchitecture

/** `kl` is KL(target ‖ softmax of the outputs), which is the cross-entropy for one-hot targets. `squared` is for MLPs. */
export type Loss = 'kl' | 'squared'

/** Row by row. Arrays in shared memory reach the workers without a copy. */
export interface Inputs {
  rows: number
  values: Float32Array
  /**
   * For `kl`, rows × outputs: 0 where the share is known to be nil, such as a pixel that already has the mask's
   * value. The softmax leaves those outputs out, as it always does padding. A row with none left gets all zeros.
   */
  support: Uint8Array | null
}

export interface Member {
  seed: number
  /** May repeat rows. */
  trainingRows: Int32Array
  /** With none, the member trains for every epoch and keeps its last weights. */
  validationRows: Int32Array
  /** For an MLP: 0 for each input that the member must not use. Its weights from those inputs stay 0. */
  inputMask: Uint8Array | null
  /** For an MLP: an input starts from the same weights wherever it has the same name, and so do the later layers. */
  inputNames?: string[]
}

/** AdamW, with a learning rate that falls to 0 along a cosine over `epochs`, and a running average of the weights. */
export interface Schedule {
  epochs: number
  /** A member stops after this many epochs without a better validation loss, and goes back to its best weights. */
  patience: number
  batchSize: number
  learningRate: number
  weightDecay: number
}

/** What all the members of an ensemble share. */
export interface Problem {
  architecture: Architecture
  loss: Loss
  inputs: Inputs
  /** Rows × outputs. For `kl`, each row is rescaled to sum to 1 over its support. */
  targets: Float32Array
  /** One for each row, with a mean near 1. */
  rowWeights: Float32Array | null
  schedule: Schedule
}

/** To store one, keep `architecture` and `loss` as JSON and `weights` as bytes. */
export interface Ensemble {
  architecture: Architecture
  loss: Loss
  members: number
  /** Member by member. */
  weights: Float32Array
}

/** The mean loss at each epoch that a member ran. */
export interface Curves {
  training: number[]
  validation: number[]
}

export interface TrainedMember {
  weights: Float32Array
  curves: Curves
}

export interface TrainedEnsemble {
  ensemble: Ensemble
  /** The mean over the members, each at its best so far once it has stopped. */
  curves: Curves
  /** How many each member ran. */
  epochs: number[]
  backend: 'cpu' | 'webgpu' | 'tensorflow'
  device: string
}
