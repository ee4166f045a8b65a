import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { packagePath } from '../../src-main/compute/locations.ts'
import { launchBrowserHost } from '../support/launch.ts'
import { scratchFolder } from '../support/scratch.ts'

const folder = scratchFolder()
let host, url, authorization

beforeAll(async () => {
  mkdirSync(join(folder, 'renderer'))
  writeFileSync(join(folder, 'renderer', 'index.html'), 'the page')
  writeFileSync(join(folder, 'private.txt'), 'not for the page')
  host = await launchBrowserHost({
    WINNOW_RENDERER: join(folder, 'renderer'),
    WINNOW_PROJECTS: folder,
    WINNOW_SETTINGS: folder,
  })
  url = new URL(host.url)
  authorization = `Bearer ${url.hash.slice(1)}`
})
afterAll(() => host.stop())

// Not fetch, which tidies the path and will not set Host.
const ask = (method, path, headers = {}, body = undefined) =>
  new Promise((resolve, reject) => {
    request({ host: url.hostname, port: url.port, method, path, headers }, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    )
      .on('error', reject)
      .end(body)
  })

const askState = (headers) => ask('POST', '/api/project.state', headers, '{}')

test('the API answers the token, and nothing without it', async () => {
  expect(await askState({ authorization, origin: url.origin })).toMatchObject({
    status: 200,
    body: '{"result":null}',
  })
  expect((await askState({})).status).toBe(401)
  expect((await askState({ authorization: `Bearer ${'x'.repeat(32)}` })).status).toBe(401)
  expect((await ask('GET', '/api/events')).status).toBe(401)
  expect((await ask('POST', '/api/transfer/folder')).status).toBe(401)
})

test('a foreign Host or Origin is refused, even with the token', async () => {
  for (const foreign of [
    { host: 'other.example' },
    { origin: 'http://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect((await askState({ authorization, ...foreign })).status).toBe(403)
  }
  expect((await ask('GET', '/', { host: 'other.example' })).status).toBe(403)
})

test('a malformed request gets a named error', async () => {
  const codeOf = async (route, body) =>
    JSON.parse((await ask('POST', `/api/${route}`, { authorization }, body)).body).error.code
  expect(await codeOf('project.open', '{"path":3}')).toBe('bad-request')
  expect(await codeOf('project.open', '{')).toBe('bad-request')
  expect(await codeOf('no.such', '{}')).toBe('bad-request')
})

test('the renderer is served with a policy, and nothing outside it is', async () => {
  const page = await ask('GET', '/')
  expect(page.body).toBe('the page')
  expect(page.headers['content-security-policy']).toContain("default-src 'self'")
  for (const path of [
    '/../private.txt',
    '/%2e%2e/private.txt',
    '/..%2fprivate.txt',
    '/..\\private.txt',
    `/${folder}/private.txt`,
  ]) {
    expect((await ask('GET', path)).status, path).toBeOneOf([400, 404])
  }
})

test('files pass through the transfer folder, and through no other', async () => {
  const own = JSON.parse((await ask('POST', '/api/transfer/folder', { authorization })).body)
  const file = (method, path, body) =>
    ask(method, `/api/transfer/file?${new URLSearchParams({ path })}`, { authorization }, body)
  await file('PUT', `${own}/Größe 1.csv`, 'a,b')
  expect((await file('GET', `${own}/Größe 1.csv`)).body).toBe('a,b')
  expect((await file('GET', join(folder, 'private.txt'))).status).toBe(403)
  expect((await file('PUT', `${own}/../../${folder}/new.txt`, 'x')).status).toBe(403)
})

test('a dropped project is opened as a copy in the projects folder', async () => {
  const own = JSON.parse((await ask('POST', '/api/transfer/folder', { authorization })).body)
  const path = `${own}/dropped.winnow`
  const bytes = readFileSync(packagePath('test', 'fixtures', 'projects', 'format-1.winnow'))
  await ask('PUT', `/api/transfer/file?${new URLSearchParams({ path })}`, { authorization }, bytes)
  const open = async () =>
    JSON.parse((await ask('POST', '/api/project.open', { authorization }, JSON.stringify({ path }))).body)
      .result
  expect(await open()).toMatchObject({ path: join(folder, 'dropped.winnow'), source: { rows: 344 } })
  expect((await open()).path).toBe(join(folder, 'dropped 2.winnow'))
})

test.each([{ 'content-length': 16_000_001 }, { 'transfer-encoding': 'chunked' }])(
  'a request past the limit is refused before its end: %o',
  async (headers) => {
    const sending = request(`${url.origin}/api/project.state`, {
      method: 'POST',
      headers: { authorization, ...headers },
    })
    sending.write(' '.repeat('content-length' in headers ? 1 : 16_000_001))
    const [response] = await once(sending, 'response')
    expect([response.statusCode, JSON.parse(await text(response)).error.message]).toEqual([
      413,
      expect.stringContaining('16 MB'),
    ])
    sending.destroy()
  },
)

test('a second page takes over, and the first is told', async () => {
  const listen = () => fetch(`${url.origin}/api/events`, { headers: { authorization } })
  const first = await listen()
  const second = await listen()
  expect(JSON.parse(await first.text())).toMatchObject({
    kind: 'disconnected',
    reason: expect.stringContaining('another tab'),
  })
  await second.body.cancel()
})
