import { existsSync } from 'node:fs'
import { registerHooks } from 'node:module'
import { beforeAll, expect, test, vi } from 'vitest'
import { app, dialog, ipcRenderer, readiness, seen } from '../support/electron-stand-in.ts'
import { scratchFile, scratchFolder } from '../support/scratch.ts'
import { smallTable } from '../support/small-table.ts'

const standIn = new URL('../support/electron-stand-in.ts', import.meta.url).href
const soon = (check) => vi.waitFor(check, 60_000)
const menuItem = (label) =>
  seen.menu.flatMap(({ submenu = [] }) => submenu).find((item) => item.label === label)
const events = []
let bridge

// The built main process, with its real engine, against a stand-in for Electron.
beforeAll(async () => {
  Object.assign(process.env, {
    WINNOW_PROJECTS: scratchFolder(),
    WINNOW_SETTINGS: scratchFolder(),
    WINNOW_NODE: process.execPath,
  })
  registerHooks({ resolve: (name, context, next) => next(name === 'electron' ? standIn : name, context) })
  await import('../../out/main/electron.js')
  readiness.resolve()
  await import('../../src-main/hosts/electron/preload.ts')
  await soon(() => expect(seen.menu).toBeDefined())
  bridge = seen.exposed.winnow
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

test('menus and dialogs reach the page', async () => {
  menuItem('Exclude').click()
  expect(events.at(-1)).toEqual({ kind: 'menu', command: 'exclude' })
  dialog.showOpenDialog = async (_, { properties }) => ({ canceled: false, filePaths: properties })
  dialog.showSaveDialog = async () => ({ canceled: true, filePath: '' })
  expect(await bridge.choosePath('folder')).toBe('openDirectory')
  expect(await bridge.chooseSavePath('report.pdf')).toBeNull()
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
