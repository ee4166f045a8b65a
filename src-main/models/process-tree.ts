// A command is often a script that starts the real program, which must end with it.
import { spawn, spawnSync, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process'

const isWindows = process.platform === 'win32'
const running = new Set<ChildProcess>()

/** Ends the program and whatever it started. */
export function endTree(child: ChildProcess): void {
  if (!running.delete(child) || child.pid === undefined) return
  if (isWindows)
    return void spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true })
  try {
    process.kill(-child.pid, 'SIGKILL')
  } catch {
    // Its whole group has ended already.
  }
}

process.on('exit', () => running.forEach(endTree))

/** Starts a program, without a shell, at the head of a process group. The group ends when the program or Winnow does. */
export function startTree(program: string, words: string[], folder: string): ChildProcessWithoutNullStreams {
  const child = spawn(program, words, { cwd: folder, windowsHide: true, detached: !isWindows })
  running.add(child)
  // Windows finds children by a living parent, and may give a dead one's number to another program.
  child.once('exit', () => (isWindows ? running.delete(child) : endTree(child)))
  return child
}
