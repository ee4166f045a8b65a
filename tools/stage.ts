import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { packagePath } from '../src-main/compute/locations.ts'
import { stagedNode } from '../src-main/hosts/electron/staged-node.ts'

const readJson = (name: string): unknown => JSON.parse(readFileSync(packagePath(name), 'utf8'))

// Binaries for other platforms, and what only a compiler or a debugger reads.
const otherPlatform = new RegExp(
  `^(?!${process.platform}-(${process.arch}|universal))(darwin|linux|linuxmusl|win32)-[^.]+(\\.dawn)?(\\.node)?$`,
)
const isNeeded = (name: string) => !otherPlatform.test(name) && !/\.(map|d\.[cm]?ts)$/.test(name)

/** A package's own `node_modules` is passed over, since the lock file lists those packages too. */
export function copyPackage(from: string, to: string): void {
  const filter = (source: string) => source !== join(from, 'node_modules') && isNeeded(basename(source))
  // Links stay as they are: macOS's frameworks are made of them, and their signature depends on it.
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter })
}

function copyInto(folder: string, paths: string[]): void {
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  for (const path of paths) copyPackage(packagePath(path), join(folder, path))
}

/** Optional packages stay out: TensorFlow's binding is built against one machine's libraries. */
function runtimePackages(): string[] {
  type Entry = { dev?: boolean; optional?: boolean; devOptional?: boolean }
  const { packages } = readJson('package-lock.json') as { packages: Record<string, Entry> }
  return Object.entries(packages)
    .filter(([location, { dev, optional, devOptional }]) => location && !dev && !optional && !devOptional)
    .map(([location]) => location)
}

/** The built app and its modules, copied from this checkout for this platform, with the Node that runs this. */
export function stageEngine(folder: string, { withElectron }: { withElectron: boolean }): void {
  const packages = runtimePackages().filter(
    (location) => withElectron || location !== 'node_modules/electron',
  )
  const { files } = readJson('package.json') as { files: string[] }
  copyInto(folder, ['package.json', 'README.md', 'LICENSE', ...files, ...packages])
  cpSync(process.execPath, join(folder, stagedNode))
  const licence = ['LICENSE', '../LICENSE']
    .map((name) => join(dirname(process.execPath), name))
    .find(existsSync)
  if (licence) cpSync(licence, join(folder, dirname(stagedNode), 'LICENSE'))
}

/** What goes into Electron's archive. Its manifest names no dependency, so none is packed a second time. */
export function stageShell(folder: string): void {
  copyInto(folder, ['out/main', 'out/preload', 'out/renderer', 'resources/icon.png'])
  const { name, version, description, license, author, type, main } = readJson('package.json') as Record<
    string,
    unknown
  >
  const manifest = { name, productName: 'Winnow', version, description, license, author, type, main }
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2))
}
