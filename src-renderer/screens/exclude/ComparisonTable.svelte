<script lang="ts">
  import type { Comparison } from '../../../src-shared/api/selection.ts'
  import { formatEstimate } from '../../../src-shared/format.ts'
  import { metricFormat, metricLabel } from '../../../src-shared/catalog/metrics.ts'
  import type { MetricName, Task } from '../../../src-shared/setup.ts'
  import ScrollRegion from '../../lib/ScrollRegion.svelte'

  interface Props {
    label: string
    metrics: Comparison[]
    decidedOn: MetricName
    task: Task
  }
  let { label, metrics, decidedOn, task }: Props = $props()
</script>

<ScrollRegion {label}>
  <table class="estimates" aria-label={label}>
    <thead>
      <tr>
        <th>Metric</th><th class="number">All columns</th><th class="number">Kept columns</th>
        <th class="number">Loss (below 0 is a gain)</th><th class="number">Guessing</th>
      </tr>
    </thead>
    <tbody>
      {#each metrics as { metric, all, kept, loss, baseline } (metric)}
        {const format = $derived(metricFormat(metric))}
        <tr>
          <th scope="row">
            {metricLabel(metric, task)}
            {#if metric === decidedOn}<span class="badge accent">Decides</span>{/if}
          </th>
          {#each [all, kept, loss] as estimate, index (index)}
            <td class="number">{formatEstimate(estimate, format)}</td>
          {/each}
          <td class="number">{format(baseline)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</ScrollRegion>
