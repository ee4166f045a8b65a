import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { svelte } from '@sveltejs/vite-plugin-svelte'
import { defineConfig } from 'electron-vite'

const engineEntries = readdirSync('src-main/hosts/engine').map((file) => [
  basename(file, '.ts'),
  `src-main/hosts/engine/${file}`,
])

export default defineConfig({
  main: {
    build: {
      externalizeDeps: { include: ['electron', '@tensorflow/tfjs-node-gpu'] },
      rolldownOptions: {
        input: {
          cli: 'src-main/hosts/cli/main.ts',
          electron: 'src-main/hosts/electron/main.ts',
          ...Object.fromEntries(engineEntries),
        },
      },
    },
  },
  // A sandboxed preload script cannot be an ES module.
  preload: {
    build: {
      rolldownOptions: {
        input: { preload: 'src-main/hosts/electron/preload.ts' },
        output: { format: 'cjs' },
      },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [svelte({ configFile: false })],
    build: {
      minify: true,
      assetsInlineLimit: 0,
      license: { fileName: 'licences.md' },
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
})
