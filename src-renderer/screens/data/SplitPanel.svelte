<script lang="ts">
  import type { Setup } from '../../../src-shared/setup.ts'
  import Field from '../../lib/Field.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { configure } from '../../lib/project.svelte.ts'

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
  <Field label="Sealed rows, in percent">
    <NumberInput
      value={Math.round(setup.testShare * 1000) / 10}
      min={5}
      max={50}
      disabled={setup.testColumn !== null}
      onchange={(percent) => configure({ testShare: percent / 100 })}
    />
  </Field>
  <Field label="Work on a sample of" hint="Fewer rows run faster. The report states the sample.">
    <NumberInput
      value={setup.sampleRows}
      min={10}
      step={1}
      placeholder="All rows"
      onchange={(sampleRows) => configure({ sampleRows })}
      onclear={() => configure({ sampleRows: null })}
    />
  </Field>
  <Field label="Seed" hint="The same seed gives the same results.">
    <NumberInput
      value={setup.seed}
      min={0}
      max={0xffffffff}
      step={1}
      onchange={(seed) => configure({ seed })}
    />
  </Field>
</div>
