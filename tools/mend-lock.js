/** Makes the two changes to the lock file that installing needs and npm undoes. Returns whether anything was amiss. */
export function mendLock({ packages }) {
  const before = JSON.stringify(packages)
  // Without this, npm 10 asks for Python and a compiler although the package holds its binaries.
  packages['node_modules/better-sqlite3'].gypfile = false
  // The pinned Node runs every package. Judged by the user's, npm would warn of dozens and skip the bundler's binary.
  for (const [location, entry] of Object.entries(packages)) if (location) delete entry.engines
  return JSON.stringify(packages) !== before
}
