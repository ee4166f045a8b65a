import type { WorkbenchEvent } from '../../../src-shared/api/events.ts'
import { messageOf, unavailable } from '../../../src-shared/errors.ts'
import { mainFile, type Host } from './host.ts'

const stopped = 'Winnow has stopped. Every finished step is saved: start it again to go on.'
const downloadWaitMs = 60_000

/** Moves the token out of the address bar, to where a reload still finds it. */
function takeToken(): string {
  if (location.hash) {
    sessionStorage.setItem('token', location.hash.slice(1))
    history.replaceState(null, '', location.pathname)
  }
  return sessionStorage.getItem('token') ?? ''
}

function pickFiles(wholeFolder: boolean, multiple: boolean): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    webkitdirectory: wholeFolder,
    multiple,
  })
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])])
    input.click()
  })
}

export function browserHost(): Host {
  const headers = { Authorization: `Bearer ${takeToken()}` }
  const listeners: ((event: WorkbenchEvent) => void)[] = []
  const tell = (event: WorkbenchEvent) => listeners.forEach((listener) => listener(event))

  async function ask(method: string, path: string, body?: BodyInit): Promise<Response> {
    const response = await fetch(`/api/${path}`, { method, headers, body }).catch(() => {
      throw unavailable(stopped)
    })
    // A refusal in JSON is a reply like any other.
    if (!response.ok && !response.headers.get('content-type')?.includes('json'))
      throw unavailable(await response.text())
    return response
  }

  const newFolder = async (): Promise<string> => (await ask('POST', 'transfer/folder')).json()
  const transferred = (path: string) => `transfer/file?${new URLSearchParams({ path })}`

  /** Gives the path of the main file, or of the folder that was picked. */
  async function upload(files: File[]): Promise<string> {
    const folder = await newFolder()
    const placeOf = (file: File) => file.webkitRelativePath || file.name
    for (const file of files) await ask('PUT', transferred(`${folder}/${placeOf(file)}`), file)
    return `${folder}/${placeOf(mainFile(files)).split('/')[0]}`
  }

  async function listen(): Promise<string> {
    const { body } = await ask('GET', 'events')
    const reader = (body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader()
    for (let unfinished = ''; ;) {
      const { value } = await reader.read().catch(() => ({ value: undefined }))
      if (value === undefined) return stopped
      const lines = (unfinished + value).split('\n')
      unfinished = lines.pop() as string
      for (const event of lines.map((line) => JSON.parse(line) as WorkbenchEvent)) {
        if (event.kind === 'disconnected') return event.reason
        tell(event)
      }
    }
  }

  void listen()
    .catch(messageOf)
    .then((reason) => tell({ kind: 'disconnected', reason }))

  return {
    kind: 'browser',
    send: async (route, request) => (await ask('POST', route, JSON.stringify(request))).json(),
    subscribe: (listener) => void listeners.push(listener),
    pathOf: upload,
    async choose(kind) {
      const files = await pickFiles(kind === 'folder', kind === 'model')
      return files.length > 0 ? upload(files) : null
    },
    async save(suggestedName, write) {
      const path = `${await newFolder()}/${suggestedName}`
      await write(path)
      const href = URL.createObjectURL(await (await ask('GET', transferred(path))).blob())
      Object.assign(document.createElement('a'), { href, download: suggestedName }).click()
      setTimeout(() => URL.revokeObjectURL(href), downloadWaitMs)
      return true
    },
  }
}
