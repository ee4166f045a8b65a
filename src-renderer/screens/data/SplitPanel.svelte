<script lang="ts">
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import type { Setup } from '../../../src-shared/setup.ts'
  import Banner from '../../lib/Banner.svelte'
  import NumberSetting from '../../lib/NumberSetting.svelte'
  import { configure } from '../../lib/project.svelte.ts'

  let { setup, study }: { setup: Setup; study: StudySummary | null } = $props()

  /** Under this, the usual fifth is too few rows to show that a loss is small. */
  const smallTable = 1000
  const isByShare = $derived(setup.testColumn === null)

  const sealed = $derived.by(() => {
    if (setup.testColumn !== null) return `The rows that ${setup.testColumn} marks are sealed.`
    if (setup.time !== null) return `The latest rows by ${setup.time} are sealed.`
    return setup.group === null ? 'Random rows are sealed.' : `Whole groups of ${setup.group} are sealed.`
  })
</script>

<p class="muted small">
  {#if isByShare && setup.testShare === 0}
    Every row helps to choose the columns. Finishing repeats the whole selection without each part of the rows
    in turn, and scores it on that part: nested validation.
  {:else}
    {sealed} They choose nothing, and are scored only for the final choice.
  {/if}
  To split another way, give a column the role Group, Time or Marks test rows.
</p>
{#if isByShare && study && study.sealedRows > 0 && study.workingRows + study.sealedRows < smallTable}
  <Banner>
    A test on {countOf(study.sealedRows, 'row')} can show little, and a table this small can hardly spare them.
    Nested validation uses every row, at the cost of five more selections.
    {#snippet actions()}<button class="small" onclick={() => configure({ testShare: 0 })}>
        Use nested validation
      </button>{/snippet}
  </Banner>
{/if}
<div class="fields">
  <NumberSetting
    name="testShare"
    percent
    label="Test rows, in percent"
    hint="With 0, nested validation is the test."
    disabled={!isByShare}
  />
  <NumberSetting
    name="sampleRows"
    label="Work on a sample of"
    hint="Fewer rows run faster. The report states the sample."
    placeholder="All rows"
  />
  <NumberSetting name="seed" label="Seed" hint="The same seed gives the same results." />
</div>
