import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { z } from 'zod'
import { badModel, messageOf } from '../../src-shared/errors.ts'
import type { ModelCommand } from '../../src-shared/wrapping.ts'
import { endTree, startTree } from './process-tree.ts'
import { parseLooseJson } from './runtime.ts'

const keptErrorCharacters = 1500
const longestAnswer = 64 * 2 ** 20
// Time for the last of standard error to arrive, and for a program to end by itself.
const graceMs = 200

const refusalSchema = z.object({ error: z.string() })

/** A program that answers each line of JSON on its standard input with one on its standard output. */
export class CommandProcess {
  #command: ModelCommand
  #child: ChildProcessWithoutNullStreams
  #unread = ''
  #errorTail = ''
  #waiting: { resolve(line: string): void; reject(error: unknown): void } | null = null
  #failure: Promise<unknown> | null = null
  #turn: Promise<unknown> = Promise.resolve()

  constructor(command: ModelCommand) {
    const {
      words: [program, ...words],
      folder,
    } = (this.#command = command)
    if (!existsSync(folder))
      throw badModel(
        `The model's command runs in "${folder}", which does not exist here: wrap the model again.`,
      )
    try {
      this.#child = startTree(program, words, folder)
    } catch (error) {
      throw badModel(
        `The model's command could not be started (${messageOf(error)}): name a program, not a script for a shell.`,
      )
    }
    const child = this.#child
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.#receive(text))
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#errorTail = (this.#errorTail + text).slice(-keptErrorCharacters)
    })
    // A broken pipe means that the program has ended, which is reported with its exit code.
    child.stdin.on('error', () => {})
    child.on('error', (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'ENOENT' ? `there is no program "${program}"` : error.message
      this.#fail(`could not be started (${cause}): check its name, or give its full path`)
    })
    child.on('exit', (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `ended with exit code ${code}`
      setTimeout(
        () => this.#fail(`${how} before it answered: it must keep running and answer every line`),
        graceMs / 2,
      ).unref()
    })
    // Only the deadline of a question keeps Winnow alive.
    child.unref()
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref()
  }

  /** Questions are put one at a time, in order. */
  ask<Answer>(question: { call: string }, schema: z.ZodType<Answer>, signal: AbortSignal): Promise<Answer> {
    const answer = this.#turn.then(async () =>
      this.#parse(await this.#exchange(question, signal), question.call, schema),
    )
    this.#turn = answer.catch(() => {})
    return answer
  }

  async close(): Promise<void> {
    const child = this.#child
    this.#failure ??= Promise.resolve(badModel("The model's command has been closed."))
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
    child.stdin.end()
    child.ref()
    const overdue = setTimeout(() => endTree(child), graceMs)
    await new Promise((resolve) => child.once('exit', resolve))
    clearTimeout(overdue)
  }

  async #exchange(question: { call: string }, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted()
    if (this.#failure) throw await this.#failure
    const { timeoutSeconds } = this.#command
    const deadline = setTimeout(
      () =>
        this.#fail(
          `did not answer "${question.call}" within ${timeoutSeconds} s: make sure that it flushes each line, or allow it more time`,
        ),
      timeoutSeconds * 1000,
    )
    const cancel = () => {
      this.#waiting?.reject(signal.reason)
      void this.close()
    }
    signal.addEventListener('abort', cancel)
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting = { resolve, reject }
        this.#child.stdin.write(`${JSON.stringify(question)}\n`)
      })
    } finally {
      this.#waiting = null
      clearTimeout(deadline)
      signal.removeEventListener('abort', cancel)
    }
  }

  #receive(text: string): void {
    if (this.#failure) return
    const lines = text.split('\n')
    lines[0] = this.#unread + lines[0]
    this.#unread = lines.pop() as string
    if (this.#unread.length > longestAnswer)
      this.#fail('printed a line without end: it must end each answer with a newline')
    for (const line of lines.filter((other) => other.trim() !== '')) {
      // An answer too many would otherwise be taken for the next batch's.
      if (!this.#waiting) return void this.#fail(rubbish(line, 'where no answer was due'))
      this.#waiting.resolve(line)
      this.#waiting = null
    }
  }

  async #parse<Answer>(line: string, call: string, schema: z.ZodType<Answer>): Promise<Answer> {
    let json: unknown
    try {
      json = parseLooseJson(line.trim())
    } catch {
      // The real answer may have followed as a line too many, but this one is the cause.
      this.#failure = null
      throw await this.#fail(rubbish(line, 'which is not JSON'))
    }
    const refusal = refusalSchema.safeParse(json)
    if (refusal.success)
      throw await this.#fail(
        `could not ${call} (${refusal.data.error.slice(0, 500)}): mend the command or its inputs`,
      )
    const answer = schema.safeParse(json)
    if (answer.success) return answer.data
    const [{ path, message }] = answer.error.issues
    throw await this.#fail(
      rubbish(
        line,
        `which is no answer to "${call}" (${[path.join('.'), message].filter(Boolean).join(': ')})`,
      ),
    )
  }

  /** Ends the program. The first failure is the one that is told. */
  #fail(what: string): Promise<unknown> {
    this.#failure ??= new Promise((resolve) => setTimeout(resolve, graceMs / 2)).then(() => {
      endTree(this.#child)
      const tail = this.#errorTail.trim()
      return badModel(`The model's command ${what}.${tail && `\nThe end of its standard error:\n${tail}`}`)
    })
    const waiting = this.#waiting
    void this.#failure.then((error) => waiting?.reject(error))
    return this.#failure
  }
}

const rubbish = (line: string, why: string) =>
  `printed ${JSON.stringify(line.trim().slice(0, 120))}, ${why}: it must print only its answers, and all else to standard error`
