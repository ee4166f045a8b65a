<script lang="ts">
  import type { Holdout } from '../../../../src-shared/api/selection.ts'
  import { countOf, formatEstimate } from '../../../../src-shared/format.ts'
  import { metricFormat, metricLabel } from '../../../../src-shared/catalog/metrics.ts'
  import type { Task } from '../../../../src-shared/setup.ts'
  import Card from '../../../lib/Card.svelte'
  import ScrollRegion from '../../../lib/ScrollRegion.svelte'

  let { models, task }: { models: Holdout['models']; task: Task } = $props()

  const roles = { wrapped: 'Your model', full: 'Full refit', reduced: 'Reduced refit' }
  const metrics = $derived([...new Set(models.flatMap(({ scores }) => scores.map(({ metric }) => metric)))])
</script>

<Card
  title="Your model beside the refits"
  hint={models.some(({ inSample }) => inSample)
    ? 'Your model may have been trained on the sealed rows, which would flatter its scores.'
    : undefined}
>
  <ScrollRegion label="Models side by side">
    <table class="estimates" aria-label="Models side by side">
      <thead>
        <tr>
          <th>Metric</th>
          {#each models as { role, name, columns, inSample } (role)}
            <th class="number" title={name}>
              {roles[role]}, {countOf(columns, 'column')}
              {#if inSample}<span class="badge warn">In-sample</span>{/if}
            </th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each metrics as metric (metric)}
          <tr>
            <th scope="row">{metricLabel(metric, task)}</th>
            {#each models as { role, scores } (role)}
              {const found = $derived(scores.find((entry) => entry.metric === metric))}
              <td class="number">{found ? formatEstimate(found.score, metricFormat(metric)) : '–'}</td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </ScrollRegion>
</Card>
