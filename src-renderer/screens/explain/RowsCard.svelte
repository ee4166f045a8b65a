<script lang="ts">
  import type { ExplainedRow, Explanation, RowSource } from '../../../src-shared/api/cxplain.ts'
  import { featureNames, largest } from '../../../src-shared/explained-rows.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import type { PathKind } from '../../../src-shared/host.ts'
  import Card from '../../lib/Card.svelte'
  import { call, host } from '../../lib/host/index.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { attempt, notify } from '../../lib/messages.svelte.ts'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { project } from '../../lib/project.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'
  import RowDetail from './RowDetail.svelte'

  const pageSize = 10

  let { explanation, stale }: { explanation: Explanation; stale: boolean } = $props()
  let applied = $state<{ name: string; rows: number; key: string } | null>(null)
  let chosen = $state(0)
  const source: RowSource = $derived(
    applied ? { source: 'applied', key: applied.key } : { source: 'project' },
  )
  const fileName = $derived(applied?.name ?? project.state?.source.name ?? '')
  const total = $derived(applied?.rows ?? project.state?.source.rows ?? 0)
  const from = $derived(chosen - (chosen % pageSize))
  const page = query('cxplain.rows', () => ({ ...source, from, count: pageSize }))
  const subjects = query('cxplain.subjects', () => ({}))
  const kind: PathKind = $derived(subjects.value?.isFolder ? 'folder' : 'table')

  function show(file: typeof applied) {
    applied = file
    chosen = 0
  }

  async function applyToFile() {
    const file = await host.choose(kind)
    if (!file) return
    const read = await call('cxplain.apply', { file })
    read.notes.forEach(notify)
    show(read)
  }

  const leader = (row: ExplainedRow) => featureNames(explanation, row)[largest(row.value, 1)[0]] ?? '–'
</script>

<Card title="Row by row" hint="{countOf(total, 'row')} of {fileName}">
  {#snippet actions()}
    {#if applied}<button class="quiet small" onclick={() => show(null)}>
        Back to the project's rows
      </button>{/if}
    <button class="small" onclick={() => attempt(applyToFile)}>
      Explain another {kind === 'folder' ? 'folder' : 'file'}…
    </button>
  {/snippet}
  <div class="rows">
    <div class="stack tight" role="group" aria-label="Rows">
      <div class="pager">
        <button
          class="small"
          aria-label="Earlier rows"
          disabled={from === 0}
          onclick={() => (chosen = from - pageSize)}
        >
          ‹
        </button>
        <NumberInput
          aria-label="Row"
          value={chosen}
          min={0}
          max={total - 1}
          step={1}
          onchange={(row) => (chosen = row)}
        />
        <button
          class="small"
          aria-label="Later rows"
          disabled={from + pageSize >= total}
          onclick={() => (chosen = from + pageSize)}
        >
          ›
        </button>
      </div>
      <Loaded query={page}>
        {#snippet children({ rows })}
          <ul class="plain-list">
            {#each rows as row (row.row)}
              <li>
                <button
                  class="quiet small"
                  aria-current={row.row === chosen}
                  onclick={() => (chosen = row.row)}
                >
                  <span class="muted number">{row.row}</span>
                  <span class="truncate">{leader(row)}</span>
                  {#if row.unreliable}<span class="badge warn">Unsure</span>{/if}
                </button>
              </li>
            {/each}
          </ul>
        {/snippet}
      </Loaded>
    </div>
    <RowDetail {explanation} {source} {fileName} row={chosen} measure={!stale} />
  </div>
</Card>

<style>
  .rows {
    display: grid;
    grid-template-columns: 210px minmax(0, 1fr);
    gap: calc(1.5 * var(--gap));
    align-items: start;
    /* Or the font sets the x of "y10 x13" as a times sign. */
    font-variant-ligatures: no-contextual;
  }

  .pager {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 6px;
    align-items: center;
  }

  li button {
    display: grid;
    grid-template-columns: minmax(2ch, auto) minmax(0, 1fr) auto;
    gap: 8px;
    width: 100%;
    min-height: 30px;
    color: var(--text);
    font-variant-ligatures: inherit;
    text-align: left;
  }

  li button[aria-current='true'] {
    background: var(--accent-soft);
  }
</style>
