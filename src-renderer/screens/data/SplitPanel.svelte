<script lang="ts">
  import type { Setup } from '../../../src-shared/setup.ts'
  import NumberSetting from '../../lib/NumberSetting.svelte'

  let { setup }: { setup: Setup } = $props()

  const sealed = $derived.by(() => {
    if (setup.testColumn !== null) return `The rows that ${setup.testColumn} marks are sealed.`
    if (setup.time !== null) return `The latest rows by ${setup.time} are sealed.`
    return setup.group === null ? 'Random rows are sealed.' : `Whole groups of ${setup.group} are sealed.`
  })
</script>

<p class="muted small">
  {sealed} They choose nothing, and are scored only for the final choice. To split another way, give a column the
  role Group, Time or Marks test rows.
</p>
<div class="fields">
  <NumberSetting
    name="testShare"
    percent
    label="Sealed rows, in percent"
    disabled={setup.testColumn !== null}
  />
  <NumberSetting
    name="sampleRows"
    label="Work on a sample of"
    hint="Fewer rows run faster. The report states the sample."
    placeholder="All rows"
  />
  <NumberSetting name="seed" label="Seed" hint="The same seed gives the same results." />
</div>
