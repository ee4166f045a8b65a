<script lang="ts">
  import type { Preview } from '../../../src-shared/api/data.ts'
  import type { Reading } from '../../../src-shared/reading.ts'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'

  let { reading = $bindable(), preview }: { reading: Reading; preview: Preview | undefined } = $props()

  type Chosen = 'encoding' | 'delimiter' | 'decimal' | 'dateOrder' | 'header' | 'totals' | 'asWritten'
  type Options<Name extends Chosen> = [NonNullable<Reading[Name]>, string][]

  const encodings: Options<'encoding'> = [
    ['utf-8', 'UTF-8'],
    ['windows-1252', 'Western (Windows-1252)'],
    ['utf-16le', 'Excel’s Unicode text (UTF-16)'],
    ['windows-1250', 'Central European (Windows-1250)'],
    ['windows-1251', 'Cyrillic (Windows-1251)'],
    ['windows-1253', 'Greek (Windows-1253)'],
    ['windows-1254', 'Turkish (Windows-1254)'],
    ['macintosh', 'Western (Mac)'],
    ['shift_jis', 'Japanese (Shift JIS)'],
    ['gb18030', 'Chinese, simplified (GB18030)'],
    ['big5', 'Chinese, traditional (Big5)'],
    ['euc-kr', 'Korean (EUC-KR)'],
  ]
  const delimiters: Options<'delimiter'> = [
    [',', 'Comma'],
    [';', 'Semicolon'],
    ['\t', 'Tab'],
    ['|', 'Vertical bar'],
    [' ', 'Spaces'],
    [':', 'Colon'],
  ]
  const decimals: Options<'decimal'> = [
    ['.', 'Point: 1,234.5'],
    [',', 'Comma: 1.234,5'],
  ]
  const dateOrders: Options<'dateOrder'> = [
    ['dmy', 'Day first: 31/12/2025'],
    ['mdy', 'Month first: 12/31/2025'],
    ['ymd', 'Year first: 25-12-31'],
  ]
  const headers: Options<'header'> = [
    [true, 'Column names'],
    [false, 'Data'],
  ]
  const totals: Options<'totals'> = [
    ['drop', 'Drop'],
    ['last', 'Drop only named ones at the end'],
    ['keep', 'Keep'],
  ]
  const asWritten: Options<'asWritten'> = [
    [false, 'Mended by their column'],
    [true, 'As written'],
  ]

  const found = $derived(preview?.table?.reading)
  const format = $derived(preview?.format ?? 'text')

  /** Most options decide which columns there are, so the chosen types go with them. */
  function change(patch: Reading) {
    const keepsColumns = ['decimal', 'dateOrder', 'totals', 'asWritten'].some((name) => name in patch)
    reading = { ...reading, ...(keepsColumns ? {} : { kinds: undefined }), ...patch }
  }
</script>

{#snippet choice<Name extends Chosen>(name: Name, label: string, options: Options<Name>)}
  {const labelOf = $derived(
    (value: unknown) => options.find(([option]) => String(option) === String(value))?.[1] ?? String(value),
  )}
  {const current = $derived(String(reading[name] ?? ''))}
  <Field {label}>
    <Choice
      value={current}
      options={[...new Set(['', ...options.map(([value]) => String(value)), current])]}
      label={(value) =>
        value
          ? labelOf(value)
          : current || found?.[name] === undefined
            ? 'Automatic'
            : `Automatic (${labelOf(found[name])})`}
      onchange={(chosen) => change({ [name]: options.find(([value]) => String(value) === chosen)?.[0] })}
    />
  </Field>
{/snippet}

<div class="fields">
  {#if preview?.format === 'workbook'}
    <Field label="Sheet">
      <Choice
        value={reading.sheet ?? found?.sheet ?? preview.sheets[0]}
        options={preview.sheets}
        onchange={(sheet) => (reading = { sheet })}
      />
    </Field>
  {:else if format === 'text'}
    {@render choice('encoding', 'Encoding', encodings)}
    {@render choice('delimiter', 'Delimiter', delimiters)}
  {/if}
  {#if format !== 'parquet'}
    <Field label="Lines to skip">
      <NumberInput
        value={reading.skipRows ?? null}
        min={0}
        step={1}
        placeholder={found ? `Automatic (${found.skipRows})` : 'Automatic'}
        onchange={(skipRows) => change({ skipRows, headerRows: undefined })}
        onclear={() => change({ skipRows: undefined, headerRows: undefined })}
      />
    </Field>
    {@render choice('header', 'First row', headers)}
    <Field label="Header rows">
      <NumberInput
        value={reading.headerRows ?? null}
        min={1}
        max={20}
        step={1}
        placeholder={found?.header ? `Automatic (${found.headerRows ?? 1})` : 'Automatic'}
        onchange={(headerRows) => change({ headerRows })}
        onclear={() => change({ headerRows: undefined })}
      />
    </Field>
  {/if}
  {@render choice('decimal', 'Decimal mark', decimals)}
  {@render choice('dateOrder', 'Dates', dateOrders)}
  {@render choice('totals', 'Totals', totals)}
  {@render choice('asWritten', 'Cells', asWritten)}
</div>
