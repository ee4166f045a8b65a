/** Seconds on the clock, and of all this process's threads together. */
export async function timed<Result>(work: () => Promise<Result>) {
  const [began, used] = [performance.now(), process.cpuUsage()]
  const result = await work()
  const { user, system } = process.cpuUsage(used)
  return { result, seconds: (performance.now() - began) / 1000, cpuSeconds: (user + system) / 1e6 }
}
