import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { packagePath } from '../../src-main/compute/locations.ts'

const sources = ['package.json', 'src-main', 'src-shared', 'bench', 'test/support', 'out/kernels']
/** The large dependencies that the jobs never load. */
const leftBehind =
  /^(@?electron.*|onnx.*|echarts|pdfmake|fontkit|dejavu.*|@fontsource.*|better-sqlite3|hyparquet.*|.*hono.*|@e965\/xlsx|.*wasm)$/
const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'))
/** The jobs' tables come from the tests, which need ml-matrix. */
const packages = [...Object.keys(dependencies).filter((name) => !leftBehind.test(name)), 'ml-matrix']

/** Source maps, types, TensorFlow.js's browser builds and Dawn for other systems. */
const unneeded = new RegExp(
  String.raw`\.map$|\.d\.[cm]?ts$|@tensorflow/[^/]+/dist/(?!.*\.node\.js$)|/webgpu/dist/(?!${process.platform}-(${process.arch}|universal))`,
)

function installedWithDependencies(): string[] {
  const selector = packages.map((name) => `[name="${name}"], [name="${name}"] *`).join(', ')
  const found = execFileSync('npm', ['query', selector], {
    cwd: packagePath(),
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  })
  return (JSON.parse(found) as { location: string }[]).map(({ location }) => location)
}

/** For a machine of this one's kind with nothing installed. It needs tar and xz. */
export function pack(archive: string): void {
  const scratch = mkdtempSync(join(tmpdir(), 'winnow-pack-'))
  const folder = join(scratch, 'winnow-gpu')
  try {
    for (const path of [...sources, ...installedWithDependencies()])
      cpSync(packagePath(path), join(folder, path), {
        recursive: true,
        filter: (file) => !unneeded.test(file),
      })
    cpSync(process.execPath, join(folder, 'node'))
    writeFileSync(
      join(folder, 'run'),
      '#!/bin/sh\ncd "$(dirname "$0")" && exec ./node bench/gpu/main.ts "$@"\n',
      { mode: 0o755 },
    )
    console.log('Trying the copy before it is packed.\n')
    execFileSync(join(folder, 'run'), { stdio: 'inherit' })
    execFileSync('tar', ['-cJf', resolve(archive), '-C', scratch, 'winnow-gpu'], {
      env: { XZ_OPT: '-2 -T0', ...process.env },
    })
    console.log(
      `\nWrote ${archive} (${(statSync(archive).size / 2 ** 20).toFixed(1)} MiB). Unpack it and start winnow-gpu/run.`,
    )
  } finally {
    rmSync(scratch, { recursive: true })
  }
}
