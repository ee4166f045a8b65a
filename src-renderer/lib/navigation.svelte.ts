import { untrack } from 'svelte'
import { dismissSeenErrors } from './messages.svelte.ts'

export const steps = [
  { name: 'data', title: 'Data' },
  { name: 'model', title: 'Model' },
  { name: 'importance', title: 'Importance' },
  { name: 'exclude', title: 'Exclude' },
  { name: 'final-model', title: 'Final model' },
  { name: 'explain', title: 'Explain' },
  { name: 'report', title: 'Report' },
] as const

export type StepName = (typeof steps)[number]['name']

export const navigation = $state<{ step: StepName; tab?: string }>({ step: 'data' })

export function go(step: StepName, tab?: string): void {
  untrack(dismissSeenErrors)
  navigation.step = step
  navigation.tab = tab
}
