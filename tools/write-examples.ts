// Writes the simulated tables of the examples folder again.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { examplesFolder } from '../src-main/table/examples.ts'
import { simulatedTables } from './simulated-tables.ts'

for (const [name, text] of Object.entries(simulatedTables())) writeFileSync(join(examplesFolder, name), text)
