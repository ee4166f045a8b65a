import type { Message } from '../message.ts'

export interface Progress {
  stage: string
  done: number
  total: number
  /** Of the unit of work that is under way, where it is not 1. */
  size?: number
  /** About how much of that unit is done. */
  partial?: number
  /** Curves that grow while the job runs, such as training and validation loss. */
  curves?: { name: string; values: number[] }[]
}

export const shareDone = ({ done, partial = 0, total }: Progress): number =>
  total > 0 ? (done + partial) / total : 0

export interface Job {
  id: number
  route: string
  title: string
  state: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled'
  progress: Progress | null
  secondsLeft: number | null
}

export type MenuCommand =
  | 'import'
  | 'open'
  | 'close'
  | 'undo'
  | 'redo'
  | 'data'
  | 'model'
  | 'importance'
  | 'exclude'
  | 'final-model'
  | 'explain'
  | 'report'

export type WorkbenchEvent =
  | { kind: 'job'; job: Job }
  | { kind: 'notice'; text: Message }
  /** The open project was written to, opened or closed, so what is on screen may be out of date. */
  | { kind: 'changed' }
  | { kind: 'menu'; command: MenuCommand }
  /** This window can no longer reach the engine. */
  | { kind: 'disconnected'; reason: string }
