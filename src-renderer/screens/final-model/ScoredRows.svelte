<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import type { ScoredFile } from '../../../src-shared/api/final-model.ts'
  import type { RequestOf } from '../../../src-shared/api/index.ts'
  import { formatCount } from '../../../src-shared/format.ts'
  import { describeScored, previewCells } from '../../../src-shared/present/final-model.ts'
  import Advanced from '../../lib/Advanced.svelte'
  import Banner from '../../lib/Banner.svelte'
  import ColumnPicker from '../../lib/ColumnPicker.svelte'
  import Field from '../../lib/Field.svelte'
  import { call } from '../../lib/host/index.ts'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { withControls } from '../../lib/remedy-controls.ts'
  import { saveTable, tableFormat, tableFormats } from '../../lib/table-format.svelte.ts'
  import TableFormat from '../../lib/TableFormat.svelte'
  import CellsTable from '../data/CellsTable.svelte'

  let {
    scored,
    request,
    busy,
  }: { scored: ScoredFile; request: RequestOf<'model.predictFile'>; busy: boolean } = $props()

  const mostWarnings = 8
  const shownRows = 8
  let ids = $derived(scored.names)
  let reasons = $state(0)

  const { header, carried } = $derived(scored.preview)
  /** The added columns come first, where they are seen without scrolling. */
  const addedFirst = <Cell,>(cells: Cell[]) => [
    ...cells.slice(carried),
    ...cells.slice(0, Math.min(carried, 40)),
  ]

  function save() {
    const stem = request.file.replace(/^.*[\\/]|(\.\w+)?(\.gz)?$/g, '')
    return saveTable(`${stem} scored`, (out, verbatim) =>
      call('model.predictFile', { ...request, out, ids, reasons, verbatim }),
    )
  }
</script>

<p role="status">
  <strong>{describeScored(scored)}</strong>
  <span class="muted small">{scored.notes.map(withControls).join(' ')}</span>
</p>
{#if scored.warnings.length > 0}
  <Banner tone="warn">
    {#each scored.warnings.slice(0, mostWarnings) as warning, at (at)}<p>{warning}</p>{/each}
    {#if scored.warnings.length > mostWarnings}
      <p>And {formatCount(scored.warnings.length - mostWarnings)} more: the saved file marks every cell.</p>
    {/if}
  </Banner>
{/if}
<CellsTable
  label="The first scored rows"
  names={addedFirst(header)}
  rows={previewCells(scored.preview).slice(0, shownRows).map(addedFirst)}
/>
<div class="row spread">
  <Field label="Reasons for each row" hint="The saved file names the columns that move its prediction most.">
    <NumberInput bind:value={reasons} min={0} step={1} />
  </Field>
  <div class="row">
    <TableFormat />
    <button class="primary" disabled={busy} onclick={save}>
      <Download size={14} /> Save as {tableFormats[tableFormat.chosen].name}…
    </button>
  </div>
</div>
<Advanced
  title="Columns to carry through, such as ids: {ids.length === scored.names.length
    ? 'all'
    : formatCount(ids.length)}"
>
  <ColumnPicker label="Columns to carry through" columns={scored.names} bind:chosen={ids} />
</Advanced>
