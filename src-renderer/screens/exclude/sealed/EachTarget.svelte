<script lang="ts">
  import type { Holdout } from '../../../../src-shared/api/selection.ts'
  import { comparisonTable } from '../../../../src-shared/present/tables.ts'
  import Card from '../../../lib/Card.svelte'
  import Choice from '../../../lib/Choice.svelte'
  import Field from '../../../lib/Field.svelte'
  import FigureTable from '../../../lib/FigureTable.svelte'
  import DiagnosticCharts from './DiagnosticCharts.svelte'

  let { holdout }: { holdout: Holdout } = $props()
  const { targets } = $derived(holdout)
  let wanted = $state('')
  const shown = $derived(targets.find(({ name }) => name === wanted) ?? targets[0])
</script>

<Card title="Each target" hint="The kept columns must serve them all, and a mean can hide one that loses.">
  {#each targets as { name, task, metrics } (name)}
    <h3 class="truncate">{name}</h3>
    <FigureTable label="The metrics of {name}" table={comparisonTable(metrics, task)} />
  {/each}
  <div class="fields">
    <Field label="Charts of">
      <Choice
        value={shown.name}
        options={targets.map(({ name }) => name)}
        onchange={(name) => (wanted = name)}
      />
    </Field>
  </div>
</Card>
<DiagnosticCharts holdout={{ ...holdout, ...shown }} />
