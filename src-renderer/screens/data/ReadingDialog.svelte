<script lang="ts">
  import { untrack } from 'svelte'
  import { countOf } from '../../../src-shared/format.ts'
  import type { Reading } from '../../../src-shared/reading.ts'
  import Banner from '../../lib/Banner.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import { withControls } from '../../lib/remedy-controls.ts'
  import CellsTable from './CellsTable.svelte'
  import { withKind } from './kinds.ts'
  import ReadingFields from './ReadingFields.svelte'
  import { kindLabels } from './roles.ts'
  import SmallSelect from './SmallSelect.svelte'

  interface Props {
    /** Without a path it shows the open project's own file. */
    path?: string
    initial?: Reading
    action: string
    busy?: boolean
    onread: (reading: Reading) => unknown
    onclose: () => void
  }
  let { path, initial = {}, action, busy = false, onread, onclose }: Props = $props()
  let reading = $state(untrack(() => initial))
  const preview = query('data.preview', () => ({ path, reading }), { keepsLast: true })
  const isReadable = $derived(Boolean(preview.value?.table))
  // A refusal that offers no remedy, of a file that did not even open, is of its format.
  const isForeign = $derived(preview.value?.format === null && typeof preview.value.problem === 'string')
</script>

<Dialog
  title={isForeign ? 'This file cannot be read' : 'How should this file be read?'}
  wide={!isForeign}
  {onclose}
>
  {#if !isForeign}<ReadingFields bind:reading preview={preview.value} />{/if}
  <Loaded query={preview}>
    {#snippet children({ table, problem, firstLines })}
      {#if table}
        {const columns = $derived(table.columns.slice(0, table.firstRows[0].length))}
        <p role="status">
          <strong>{countOf(table.rows, 'row')}, {countOf(table.columns.length, 'column')}.</strong>
          <span class="muted small">
            {preview.loading ? 'Reading again…' : table.notes.map(withControls).join(' ')}
          </span>
        </p>
        <CellsTable label="The first rows" names={columns.map(({ name }) => name)} rows={table.firstRows}>
          {#snippet control(at)}
            <SmallSelect
              label="Type of {columns[at].name}"
              value={columns[at].kind}
              labels={kindLabels}
              onchange={(kind) => (reading = withKind(reading, columns[at].name, kind))}
            />
          {/snippet}
        </CellsTable>
      {:else}
        <Banner tone="danger">{withControls(problem ?? '')}</Banner>
        {#if firstLines.length > 0}<CellsTable
            label="The top of the file"
            rows={firstLines}
            firstRow={1}
          />{/if}
      {/if}
    {/snippet}
  </Loaded>
  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button
      class="primary"
      disabled={!isReadable}
      aria-disabled={busy}
      onclick={() => onread($state.snapshot(reading))}
    >
      {action}
    </button>
  {/snippet}
</Dialog>
