import { packagePath } from '../../src-main/compute/locations.ts'

// The tests start hundreds of processes and threads, each of which would strip and compile the same TypeScript.
process.env.NODE_COMPILE_CACHE ??= packagePath('node_modules', '.cache', 'compiled')
