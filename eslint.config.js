import js from '@eslint/js'
import svelte from 'eslint-plugin-svelte'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

// A folder may import only from the layers after its own.
const layers = [
  ['hosts'],
  ['workbench'],
  ['selection', 'final-model', 'cxplain', 'report', 'store'],
  ['importance'],
  ['evaluation'],
  ['learners'],
  ['models'],
  ['networks'],
  ['table'],
  ['targets'],
  ['compute'],
]

const forbid = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
})

const layerRules = layers.slice(1).flatMap((layer, index) =>
  layer.map((folder) => {
    const barred = [...layers.slice(0, index + 1).flat(), ...layer.filter((other) => other !== folder)]
    return forbid(
      [`src-main/${folder}/**`],
      {
        regex: `^(\\.\\./)+(${barred.join('|')})/`,
        message: 'Imports point one way: see docs/architecture.md.',
      },
      { regex: folder === 'store' ? '^electron$' : '^(electron|better-sqlite3)$' },
    )
  }),
)

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  typescript.configs.strict,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } }, rules: { eqeqeq: 'error' } },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: typescript.parser } },
  },
  layerRules,
  forbid(['src-renderer/**'], { regex: '^(node:|electron$)|/src-main/' }),
  forbid(['src-shared/**'], { regex: '^(node:|electron$)|/src-(main|renderer)/' }),
)
