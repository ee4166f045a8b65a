<script lang="ts">
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import { describeSplit } from '../../../src-shared/present/split.ts'
  import { hasTime, type Setup } from '../../../src-shared/setup.ts'
  import Banner from '../../lib/Banner.svelte'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberSetting from '../../lib/NumberSetting.svelte'
  import { configure } from '../../lib/project.svelte.ts'

  let { setup, study }: { setup: Setup; study: StudySummary | null } = $props()

  /** Under this, the usual fifth is too few rows to show that a loss is small. */
  const smallTable = 1000
  const isByShare = $derived(setup.testColumn === null)

  const group = $derived(study?.group ?? setup.group)
  const testOnLabels = $derived({
    'later-rows': `The same ${group}, later`,
    'new-groups': `A new ${group}, later`,
    'late-groups': `Only a ${group} that begins last`,
  })
  const orderLabels = {
    none: 'Not time',
    'oldest-first': 'Time, oldest first',
    'newest-first': 'Time, newest first',
  }
</script>

<p class="muted small">
  {#if isByShare && setup.testShare === 0}
    Every row helps to choose the columns. Finishing repeats the whole selection without each part of the rows
    in turn, and scores it on that part: nested validation.
  {:else if study}
    The {countOf(study.sealedRows, 'sealed row')} are {describeSplit(setup, study)}. They choose nothing, and
    are scored only for the final choice.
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
  {#if setup.time === null}
    <Field label="The order of the rows is" hint="If it is time, earlier rows predict later ones.">
      <Choice
        value={setup.rowOrder ?? 'none'}
        options={orderLabels}
        onchange={(order) => configure({ rowOrder: order === 'none' ? null : order })}
      />
    </Field>
  {/if}
  {#if hasTime(setup) && group !== null}
    <Field label="Test on" hint="Testing on new ones leaves some rows unused.">
      <Choice value={setup.testOn} options={testOnLabels} onchange={(testOn) => configure({ testOn })} />
    </Field>
  {/if}
</div>

{#snippet toggle(name: 'autoGroup' | 'calendar', label: string)}
  <label class="check">
    <input type="checkbox" checked={setup[name]} onchange={() => configure({ [name]: !setup[name] })} />
    {label}
  </label>
{/snippet}
{#if setup.group === null}
  {@render toggle('autoGroup', 'Keep copies of a row, and the rows of one customer or patient, on one side')}
{/if}
{#if setup.time !== null}
  {@render toggle('calendar', `Use the weekday and month of ${setup.time} as features`)}
{/if}
