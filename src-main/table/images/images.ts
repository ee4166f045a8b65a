import type { ImageShape } from '../../../src-shared/api/cxplain.ts'

/** Images of one size, one after another, each row by row with its channels together (NHWC), from 0 to 255. */
export interface Images extends ImageShape {
  pixels: Uint8Array | Float32Array
}

export const valuesPerImage = ({ width, height, channels }: ImageShape): number => width * height * channels
