import { cp } from 'node:fs/promises'
import { resolve } from 'node:path'
import { Command } from 'commander'
import { cannotWrite, messageOf } from '../../../../src-shared/errors.ts'
import { examplesFolder } from '../../../table/examples.ts'
import { printResult } from '../output.ts'

export const command = new Command('examples')
  .description('copy the example tables into a folder, leaving any file that is already there')
  .argument('[folder]', 'where to put them', 'examples')
  .action(async (given: string) => {
    const folder = resolve(given)
    if (folder !== examplesFolder)
      await cp(examplesFolder, folder, { recursive: true, force: false }).catch((error: unknown) => {
        throw cannotWrite(`The examples could not be copied to "${given}": ${messageOf(error)}`)
      })
    printResult({}, null, () => `The example tables are in ${folder}`)
  })
