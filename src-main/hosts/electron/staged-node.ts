import { join } from 'node:path'

/** Where the portable archive and an installed app's engine keep their Node. */
export const stagedNode = join('runtime', process.platform === 'win32' ? 'node.exe' : 'node')
