import { Command } from 'commander'
import {
  biasTable,
  byConcern,
  driftTable,
  periodTable,
  scoreTable,
} from '../../../../src-shared/present/recheck.ts'
import { drawn, printNote, printResult } from '../output.ts'
import { addReadingOptions, readingOf, type ReadingOptions } from '../reading-options.ts'
import { addRunOptions, withWorkbench, type RunOptions } from '../workbench-client.ts'

export const command = addReadingOptions(
  addRunOptions(
    new Command('recheck')
      .description("score a project's final choice on a new file, and show what has drifted")
      .argument('<project>', 'a .winnow file with a final choice')
      .argument('<file>', 'a later table with the same column names')
      .option('--no-select', 'do not run the exclusion again on the new file'),
  ),
).action((project: string, path: string, options: RunOptions & ReadingOptions & { select: boolean }) =>
  withWorkbench(options, async (call) => {
    await call('project.open', { path: project })
    const result = await call('recheck.compute', {
      path,
      reading: readingOf(options),
      select: options.select,
    })
    const { file, at, task, ...figures } = result
    const { summary, notes, overTime, drift } = figures
    notes.forEach(printNote)
    printResult(options, { rows: file.rows, at, task, ...figures }, () => {
      const tables = [
        scoreTable(result, true),
        biasTable(result),
        ...(overTime ? [periodTable(overTime, task)] : []),
        driftTable(byConcern(drift)),
      ]
      return [summary.join('\n'), ...tables.flatMap(drawn)].join('\n\n')
    })
  }),
)
