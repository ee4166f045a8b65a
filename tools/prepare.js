// Runs after `npm install`, on the user's Node, so it is plain JavaScript.
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { failAsUnserved, nodePackage, suitableNode } from '../bin/system.js'
import { mendLock } from './mend-lock.js'

const lock = JSON.parse(readFileSync('package-lock.json', 'utf8'))
if (mendLock(lock)) writeFileSync('package-lock.json', `${JSON.stringify(lock, null, 2)}\n`)

const node = suitableNode()
const { error, status } = spawnSync(node, ['bin/check-system.js'], { stdio: 'inherit' })
if (error) failAsUnserved(`its Node does not start: ${error.code}`)
if (status !== 0) process.exit(1)

// npm 10 deletes the `node` command, which the other scripts need, along with the other platforms' packages.
if (node !== process.execPath)
  execFileSync(process.execPath, [process.env.npm_execpath, 'rebuild', nodePackage], { stdio: 'inherit' })
