// `npm run bench -- NAME [arguments]` runs one study of this folder; without a name, each in turn.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'

const studies = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== basename(import.meta.filename))
  .map((file) => basename(file, '.ts'))
const [name, ...given] = process.argv.slice(2)

if (name && !studies.includes(name)) {
  console.error(`There is no study named "${name}". There are: ${studies.join(', ')}.`)
  process.exit(2)
}

for (const study of name ? [name] : studies) {
  console.log(`\n# ${study}`)
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, `${study}.ts`), ...given], {
    stdio: 'inherit',
  })
  if (status !== 0) process.exitCode = 1
}
