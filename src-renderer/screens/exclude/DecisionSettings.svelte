<script lang="ts">
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import { metricCatalog, metricLabel, metricsFor } from '../../../src-shared/catalog/metrics.ts'
  import { namesIn } from '../../../src-shared/catalog/names.ts'
  import { stopCatalog } from '../../../src-shared/catalog/stops.ts'
  import { hasCutoff } from '../../../src-shared/catalog/targets.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberSetting from '../../lib/NumberSetting.svelte'
  import { configure } from '../../lib/project.svelte.ts'

  let { setup, study }: { setup: Setup; study: StudySummary } = $props()
</script>

<Field label="Metric" hint={metricCatalog[setup.metric].description}>
  <!-- A tolerance is in its metric's units, and means nothing in another's. -->
  <Choice
    value={setup.metric}
    options={metricsFor(study)}
    label={(metric) => metricLabel(metric, study.task)}
    onchange={(metric) => configure({ metric, tolerance: null })}
  />
</Field>
<Field
  label="Stop"
  hint={setup.tolerance === null ? stopCatalog[setup.stop].description : 'The tolerance decides instead.'}
>
  <Choice
    value={setup.stop}
    options={namesIn(stopCatalog)}
    label={(stop) => stopCatalog[stop].label}
    onchange={(stop) => configure({ stop })}
  />
</Field>
<NumberSetting
  name="tolerance"
  label="Tolerance"
  hint="The most {metricLabel(setup.metric, study.task)} you would give up."
  placeholder="None"
/>
{#if hasCutoff(study)}
  <NumberSetting
    name="cutoff"
    label="Cut-off"
    hint="The chance above which a row counts as positive."
    min={0.001}
    max={0.999}
  />
{/if}
