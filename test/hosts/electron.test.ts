import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { registerHooks } from 'node:module'
import { dirname, join } from 'node:path'
import { beforeAll, expect, test, vi } from 'vitest'
import { desktopHost } from '../../src-renderer/lib/host/desktop.ts'
import { answers, app, ipcRenderer, readiness, seen } from '../support/electron-stand-in.ts'
import { launcherWith } from '../support/launcher.ts'
import { scratchFile, scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'

const standIn = new URL('../support/electron-stand-in.ts', import.meta.url).href
const soon = (check) => vi.waitFor(check, 60_000)
const menuItem = (label) =>
  seen.menu.flatMap(({ submenu = [] }) => submenu).find((item) => item.label === label)
const events = []
let bridge, host

const picture = '<svg/>'

/** Saves a chart as the page does, with these replies to the dialogs. */
function save(name, ...replies) {
  answers.push(...replies)
  return host.save(name, async (path) => {
    const { error } = await host.send('report.saveChart', { path, base64: btoa(picture) })
    if (error) throw new Error(error.message)
  })
}

/** Root may otherwise write in any folder. */
function nodeThatHeedsPermissions() {
  const path = scratchFile(
    'node',
    `#!/bin/sh\nexec setpriv --bounding-set=-dac_override "${process.execPath}" "$@"\n`,
  )
  chmodSync(path, 0o755)
  return path
}

// The built main process, with its real engine, against a stand-in for Electron.
beforeAll(async () => {
  Object.assign(process.env, {
    WINNOW_PROJECTS: scratchFolder(),
    WINNOW_SETTINGS: scratchFolder(),
    WINNOW_NODE: process.getuid?.() === 0 ? nodeThatHeedsPermissions() : process.execPath,
  })
  registerHooks({ resolve: (name, context, next) => next(name === 'electron' ? standIn : name, context) })
  await import('../../out/main/electron.js')
  readiness.resolve()
  await import('../../src-main/hosts/electron/preload.ts')
  await soon(() => expect(seen.menu).toBeDefined())
  bridge = seen.exposed.winnow
  host = desktopHost(bridge)
  bridge.subscribe((event) => events.push(event))
})

test('the window is isolated and sandboxed, and goes nowhere', () => {
  const [{ options, webContents }] = seen.windows
  expect(options.webPreferences).toMatchObject({
    contextIsolation: true,
    sandbox: true,
    nodeIntegration: false,
  })
  expect([options.webPreferences.preload, options.icon].filter((path) => !existsSync(path))).toEqual([])
  const preventDefault = vi.fn()
  webContents.emit('will-navigate', { url: 'file:///dropped/table.csv', preventDefault })
  expect(preventDefault).toHaveBeenCalled()
  expect(seen.openWindow()).toEqual({ action: 'deny' })
  expect(seen.isPermitted(null, 'media')).toBe(false)
  const answer = vi.fn()
  seen.network.listener({}, answer)
  expect(answer).toHaveBeenCalledWith({ cancel: true })
})

test('the page and all that it names are served, and nothing beside them', async () => {
  const response = await seen.serve({ url: ipcRenderer.url })
  expect(response.headers.get('content-security-policy')).toContain("default-src 'self'")
  const assets = [...(await response.text()).matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map(
    ([, path]) => path,
  )
  expect(assets.length).toBeGreaterThan(1)
  for (const path of assets)
    expect((await seen.serve({ url: new URL(path, ipcRenderer.url).href })).status, path).toBe(200)
  for (const path of ['../main/cli.js', '..%2fmain/cli.js', '%2e%2e/main/cli.js']) {
    expect((await seen.serve({ url: `winnow://app/${path}` })).status, path).toBe(404)
  }
})

test('the bridge reaches the engine, and a new project joins the recent ones', async () => {
  const { result } = await bridge.send('project.create', { from: { file: smallTable() } })
  expect(result.source.rows).toBe(200)
  expect(events).toContainEqual({ kind: 'changed' })
  await soon(() => expect(menuItem('Open Recent').submenu.map(({ label }) => label)).toEqual(['table']))
  expect(seen.recentDocuments).toEqual([result.path])
})

test('another page gets no answer', () => {
  const foreign = { senderFrame: { url: 'winnow://app.example/' } }
  for (const handler of seen.handlers.values()) expect(() => handler(foreign)).toThrow('only its own page')
})

test('every menu item reaches the page, and a recent project opens', async () => {
  const items = seen.menu.flatMap(({ submenu = [] }) => submenu).filter(({ click }) => click)
  const commands = items.map(({ click }) => (click(), events.at(-1).command))
  expect(commands.join(' ')).toBe(
    'import open close data model importance exclude final-model explain report undo redo',
  )
  await bridge.send('project.close', {})
  await menuItem('Open Recent').submenu[0].click()
  expect((await bridge.send('project.state', {})).result.path).toBe(seen.recentDocuments[0])
})

test('a dialog opens where the last file was chosen or dropped, and at first in Documents', async () => {
  const startOf = async (kind) => {
    answers.push(null)
    expect(await host.choose(kind)).toBeNull()
    return seen.dialog.defaultPath
  }
  expect(await startOf('table')).toBe(app.getPath('documents'))
  expect(await startOf('project')).toBe(process.env.WINNOW_PROJECTS)

  const chosen = scratchFile('chosen.csv', '')
  answers.push(chosen)
  expect(await host.choose('table')).toBe(chosen)
  expect(await startOf('folder')).toBe(dirname(chosen))
  expect(seen.dialog.properties).toEqual(['openDirectory'])

  const dropped = ['weights.bin', 'model.json'].map((name) => ({ name, path: scratchFile(name, '') }))
  expect(await host.pathOf(dropped)).toBe(dropped[1].path)
  expect(await save('data.csv', null)).toBe(false)
  expect(seen.dialog.defaultPath).toBe(join(dirname(dropped[1].path), 'data.csv'))

  rmSync(dirname(dropped[1].path), { recursive: true })
  expect(await startOf('model')).toBe(app.getPath('documents'))
})

test('a dropped file that is on no disk is refused by name', async () => {
  await expect(host.pathOf([{ name: 'attachment.csv' }])).rejects.toThrow(/"attachment.csv" is not a file on/)
})

test('saving adds the extension, and replaces a file only when the user has agreed', async () => {
  const folder = scratchFolder()
  const [typed, path] = ['v1.2', 'v1.2.svg'].map((name) => join(folder, name))
  expect(await save('chart.svg', typed)).toBe(true)
  expect(seen.dialog.properties).toContain('showOverwriteConfirmation')
  expect(readdirSync(folder)).toEqual(['v1.2.svg'])

  for (const [replies, contents] of [
    [[typed, null], 'earlier'],
    [[typed, 'Replace'], picture],
    [[path], picture],
  ]) {
    writeFileSync(path, 'earlier')
    expect(await save('chart.svg', ...replies)).toBe(contents === picture)
    expect([readFileSync(path, 'utf8'), answers]).toEqual([contents, []])
  }
})

test('saving into a folder that cannot be written names the cause', async () => {
  const gone = join(scratchFolder(), 'unplugged', 'chart.svg')
  await expect(save('chart.svg', gone)).rejects.toThrow(/could not be written: its folder does not exist/)
})

test.skipIf(process.platform === 'win32')('saving into a read-only folder names the cause', async () => {
  const folder = scratchFolder()
  chmodSync(folder, 0o555)
  await expect(save('chart.svg', join(folder, 'chart.svg'))).rejects.toThrow(/its folder is read-only/)
})

test('without its sandbox, Winnow runs only if the user says so', async () => {
  const { sandboxIsOnOrWaived } = await import('../../src-main/hosts/electron/start-checks.ts')
  vi.spyOn(app.commandLine, 'hasSwitch').mockImplementation((name) => name === 'no-sandbox')
  answers.push(null, 'Run without the sandbox')
  expect([await sandboxIsOnOrWaived(), await sandboxIsOnOrWaived()]).toEqual([false, true])
})

test('an installed app says why its engine cannot run', async () => {
  const { engineCanRun } = await import('../../src-main/hosts/electron/start-checks.ts')
  expect(engineCanRun(process.execPath, app.getAppPath())).toBe(true)
  expect(engineCanRun(process.execPath, launcherWith({ sqlite: false }))).toBe(false)
  expect(seen.errorBoxes.pop()).toMatch(/^Winnow cannot run on this system .*glibc 2.34/)
})

test('a second start hands its project to this window', async () => {
  app.emit(
    'second-instance',
    {},
    ['winnow', '--flag', scratchFile('notes.winnow', 'plain text '.repeat(20))],
    '/',
  )
  await soon(() => expect(seen.errorBoxes[0]).toMatch(/not a Winnow project/))
  expect(seen.focused).toBe(true)
})

test('closing the window stops the engine before the app quits', async () => {
  app.emit('window-all-closed')
  expect(seen.quits).toBe(0)
  await soon(() => expect(seen.quits).toBe(1))
  expect((await bridge.send('project.state', {})).error.message).toMatch(/engine has stopped/)
})
