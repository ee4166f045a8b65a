/** Puts back what npm needs in the lock file and does not keep there. Returns whether anything was amiss. */
export function mendLock({ packages }) {
  const before = JSON.stringify(packages)
  // Without this, npm 10 asks for Python and a compiler although the package holds its binaries.
  packages['node_modules/better-sqlite3'].gypfile = false
  // npm skips a build tool's binary if the user's Node is too old for it, but it is the pinned Node that loads it.
  for (const entry of Object.values(packages))
    if (entry.dev && entry.optional && entry.cpu) delete entry.engines
  return JSON.stringify(packages) !== before
}
