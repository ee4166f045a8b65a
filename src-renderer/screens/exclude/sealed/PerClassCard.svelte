<script lang="ts">
  import type { Holdout } from '../../../../src-shared/api/selection.ts'
  import { sides } from '../../../../src-shared/charts/diagnostics.ts'
  import { testWords } from '../../../../src-shared/present/final-test.ts'
  import Advanced from '../../../lib/Advanced.svelte'
  import Card from '../../../lib/Card.svelte'
  import ConfusionMatrix from './ConfusionMatrix.svelte'
  import SliceTable from './SliceTable.svelte'

  let { holdout, classes }: { holdout: Holdout; classes: string[] } = $props()
  const fitSideBySide = $derived(classes.length <= 6)
</script>

<Card
  title="Each class"
  hint="The share of each class that is found, so that the loss of a rare class’s marker shows."
>
  <SliceTable
    label="Each class in the {testWords[holdout.test].row}s"
    heading="Class"
    slices={holdout.perClass}
  />
  {#if holdout.test === 'sealed'}
    <Advanced title="The same in the working rows, which hold more of a rare class but flatter the choice">
      <SliceTable label="Each class in the working rows" heading="Class" slices={holdout.perClassWorking} />
    </Advanced>
  {/if}
</Card>

<div class={fitSideBySide ? 'columns' : 'stack'}>
  {#each sides as { key, name } (key)}
    {const { confusion } = $derived(holdout.diagnostics[key])}
    {#if confusion}
      <Card
        title="Confusion matrix: {name.toLowerCase()}"
        hint="A row for each actual class, a column for each predicted one."
      >
        <ConfusionMatrix label="Confusion matrix: {name.toLowerCase()}" {classes} {confusion} />
      </Card>
    {/if}
  {/each}
</div>
