import { inspect } from 'node:util'
import { Command, CommanderError } from 'commander'
import { toErrorReport } from '../../../src-shared/errors.ts'
import { version } from '../../compute/version.ts'
import { printError } from './output.ts'
import { refusingRepeats } from './repeated-options.ts'

// Loaded by name, so that opening the window does not wait for the engine's code.
const commands: Record<string, () => Promise<{ command: Command }>> = {
  open: () => import('./commands/open.ts'),
  inspect: () => import('./commands/inspect.ts'),
  rank: () => import('./commands/rank.ts'),
  select: () => import('./commands/select.ts'),
  score: () => import('./commands/score.ts'),
  model: () => import('./commands/model.ts'),
  predict: () => import('./commands/predict.ts'),
  explain: () => import('./commands/explain.ts'),
  recheck: () => import('./commands/recheck.ts'),
  report: () => import('./commands/report.ts'),
  examples: () => import('./commands/examples.ts'),
  doctor: () => import('./commands/doctor.ts'),
}

async function run(given: string[]): Promise<void> {
  const opensWindow = given.length === 0 || given[0] === '--browser' || given[0].endsWith('.winnow')
  const words = opensWindow ? ['open', ...given] : given
  const program = new Command('winnow')
    .description('Decide which columns a model can do without.')
    .version(version)
    .exitOverride()
  for (const name of Object.hasOwn(commands, words[0]) ? [words[0]] : Object.keys(commands)) {
    program.addCommand(refusingRepeats((await commands[name]()).command).exitOverride())
  }
  await program.parseAsync(words, { from: 'user' })
}

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2
  const { code, message, clauses } = toErrorReport(error)
  printError(code === 'internal' ? `This is a fault in Winnow: ${message}` : clauses ? { clauses } : message)
  if (process.env.WINNOW_DEBUG) console.error(inspect(error))
  return code === 'cancelled' ? 130 : code === 'internal' ? 1 : 2
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))

process.exitCode = await run(process.argv.slice(2)).then(() => 0, reportFailure)
