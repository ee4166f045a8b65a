import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { extractFile, listPackage } from '@electron/asar'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { expect, test } from 'vitest'
import { stagedNode } from '../../src-main/hosts/electron/staged-node.ts'
import { buildInstallers } from '../../tools/installers.ts'
import { copyPackage } from '../../tools/stage.ts'
import { scratchFolder } from '../support/scratch.ts'
import { journey, succeeds } from './run.ts'

test("a macOS framework's links stay links", () => {
  const [from, to] = [scratchFolder(), scratchFolder()]
  mkdirSync(join(from, 'Versions', 'A'), { recursive: true })
  symlinkSync('A', join(from, 'Versions', 'Current'))
  copyPackage(from, to)
  expect(readlinkSync(join(to, 'Versions', 'Current'))).toBe('A')
})

test('the portable archive works with only loopback, and no Node on the path', async () => {
  const folder = scratchFolder()
  await succeeds(
    ['tar', '-xzf', await succeeds([process.execPath, 'tools/portable.ts']), '--strip-components=1'],
    folder,
  )
  const path = scratchFolder()
  for (const tool of ['dirname', 'readlink']) symlinkSync(await succeeds(['which', tool]), join(path, tool))
  const withLoopback = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
  expect(await succeeds([...withLoopback, 'ip', '-brief', 'address', 'show', 'up'])).toMatch(/^lo [^\n]*$/)
  await succeeds([...withLoopback, ...journey, join(folder, 'winnow'), path])
})

test("the installer's folder has its fuses set and a whole engine outside the archive", async () => {
  // In place of Electron's binary, a file with only the marker and the wire by which fuses are set.
  const electronDist = scratchFolder()
  mkdirSync(join(electronDist, 'resources'))
  writeFileSync(join(electronDist, 'electron'), 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09101100011', {
    mode: 0o755,
  })
  const output = scratchFolder()
  await buildInstallers({ linux: ['dir'] }, { electronDist, directories: { app: 'dist/shell', output } })
  const unpacked = join(
    output,
    readdirSync(output).find((name) => name.endsWith('unpacked')),
  )

  const wire = await getCurrentFuseWire(join(unpacked, 'winnow'))
  const isOn = (fuse) => String.fromCharCode(wire[FuseV1Options[fuse]]) === '1'
  expect(['RunAsNode', 'EnableNodeCliInspectArguments', 'OnlyLoadAppFromAsar'].map(isOn)).toEqual([
    false,
    false,
    true,
  ])

  const archive = join(unpacked, 'resources', 'app.asar')
  const packed = listPackage(archive)
  const { main } = JSON.parse(extractFile(archive, 'package.json'))
  expect(packed).toEqual(
    expect.arrayContaining([`/${main}`, '/out/preload/preload.cjs', '/out/renderer/index.html']),
  )
  expect(packed.filter((name) => name.includes('node_modules'))).toEqual([])

  const engine = join(unpacked, 'resources', 'engine')
  expect(existsSync(join(engine, 'node_modules', 'electron'))).toBe(false)
  const command = join(output, 'winnow')
  writeFileSync(command, `#!/bin/sh\nexec "${engine}/${stagedNode}" "${engine}/bin/winnow.js" "$@"\n`, {
    mode: 0o755,
  })
  await succeeds([...journey, command])
})
