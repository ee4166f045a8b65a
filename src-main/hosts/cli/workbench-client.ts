import { constants } from 'node:os'
import { Option, type Command } from 'commander'
import { z } from 'zod'
import type { Call } from '../../../src-shared/api/index.ts'
import { backendSchema, type BackendChoice } from '../../../src-shared/setup.ts'
import { Workbench } from '../../workbench/workbench.ts'
import { parseNumber } from './option-values.ts'
import { printNote, printProgress } from './output.ts'
import { withFlags } from './remedy-flags.ts'

export interface RunOptions {
  json?: boolean
  threads?: number
  backend?: BackendChoice
}

export const addRunOptions = (command: Command): Command =>
  command
    .option('--json', 'print one JSON document')
    .option('--threads <count>', 'worker threads (default: every core)', parseNumber(z.int().min(1).max(256)))
    .addOption(
      new Option('--backend <name>', 'where networks run (default: auto)').choices(backendSchema.options),
    )

/** Runs `use` against a workbench in this process, with progress and notices on standard error. */
export async function withWorkbench(options: RunOptions, use: (call: Call) => Promise<void>): Promise<void> {
  const told = new Set<string>()
  const workbench = new Workbench({
    threads: options.threads,
    backend: options.backend,
    emit(event) {
      if (event.kind === 'job') printProgress(event.job)
      if (event.kind !== 'notice') return
      const text = withFlags(event.text)
      if (!told.has(text)) printNote(text)
      told.add(text)
    },
  })
  let closing: Promise<void> | undefined
  const close = () => (closing ??= workbench.close())
  // A model's command is in a process group of its own, which the terminal's signals do not reach.
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
  const interrupt = (signal: NodeJS.Signals) =>
    void close().finally(() => process.exit(128 + constants.signals[signal]))
  // One Ctrl+C may come several times: from the terminal, the launcher and npm.
  for (const signal of signals) process.on(signal, interrupt)
  try {
    await use(workbench.call)
  } finally {
    await close()
    for (const signal of signals) process.off(signal, interrupt)
  }
}
