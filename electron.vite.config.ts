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
      rolldownOptions: { input: { cli: 'src-main/hosts/cli/main.ts', ...Object.fromEntries(engineEntries) } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [svelte({ configFile: false })],
    build: {
      minify: true,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
})
