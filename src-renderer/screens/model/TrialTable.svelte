<script lang="ts">
  import type { ModelDraft } from '../../../src-shared/api/model.ts'
  import { formatNumber, formatPercent } from '../../../src-shared/format.ts'

  let {
    trial,
    classes,
    margins,
  }: { trial: NonNullable<ModelDraft['trial']>; classes: string[] | null; margins: boolean } = $props()

  /** A model that gives a number may be tried on a target of names. */
  const rounded = (cell: string) =>
    cell === '' || Number.isNaN(Number(cell)) ? cell : formatNumber(Number(cell))

  function describe(cells: (number | null)[]): string {
    const numbers = cells.filter((cell) => cell !== null)
    if (numbers.length < cells.length) return 'No prediction'
    const highest = Math.max(...numbers)
    return classes
      ? `${classes[numbers.indexOf(highest)]} (${margins ? `margin ${formatNumber(highest)}` : formatPercent(highest)})`
      : formatNumber(highest)
  }
</script>

<table class="fixed dense" aria-label="Trial predictions">
  <thead>
    <tr><th scope="col">Row</th><th scope="col">Actual</th><th scope="col">Predicted</th></tr>
  </thead>
  <tbody>
    {#each trial.rows as row, place (row)}
      {const actual = $derived(trial.actual[place] ?? '')}
      <tr>
        <th scope="row">{row}</th>
        <td class="truncate">{classes ? actual : rounded(actual)}</td>
        <td class="truncate">{describe(trial.predictions[place])}</td>
      </tr>
    {/each}
  </tbody>
</table>
