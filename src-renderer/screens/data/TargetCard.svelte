<script lang="ts">
  import type { ProjectState } from '../../../src-shared/api/project.ts'
  import { countOf, formatCount, formatList } from '../../../src-shared/format.ts'
  import { targetCatalog } from '../../../src-shared/catalog/targets.ts'
  import { defaultSetup, taskSchema } from '../../../src-shared/setup.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import { withControls } from '../../lib/remedy-controls.ts'
  import { returnsToAutomatic } from './automatic.ts'
  import { withRole } from './roles.ts'

  let { state }: { state: ProjectState } = $props()
  const { setup, study, source, obstacle } = $derived(state)

  function setPositive(chosen: string) {
    const classes = study?.classes ?? []
    const automatic = setup.positiveClass === null ? classes[1] : null
    const isBack = returnsToAutomatic([state.path, setup.target, setup.repairs], automatic, chosen)
    return configure({ positiveClass: isBack ? null : chosen })
  }
</script>

<Card>
  <div class="fields">
    <Field label="Column to predict">
      <Choice
        value={setup.target ?? ''}
        options={setup.target === null ? ['', ...source.columns] : source.columns}
        label={(name) => name || 'Choose the target…'}
        onchange={(name) => configure((current) => withRole(current, name, 'target'))}
      />
    </Field>
    {#if setup.target !== null}
      <Field label="Predict it as">
        <Choice
          value={setup.task ?? study?.task ?? ''}
          options={setup.task || !study ? (['', ...taskSchema.options] as const) : taskSchema.options}
          label={(task) => (task ? targetCatalog[task].label : 'Automatic')}
          onchange={(task) =>
            configure({
              task: task || null,
              positiveClass: null,
              metric: defaultSetup.metric,
              tolerance: null,
            })}
        />
      </Field>
    {/if}
    {#if study?.classes?.length === 2}
      <Field label="Positive class">
        <Choice value={study.classes[1]} options={study.classes} onchange={setPositive} />
      </Field>
    {/if}
  </div>
  {#if study}
    <p class="muted small" role="status">
      {countOf(study.variables.length, 'column')} to judge, on {countOf(study.workingRows, 'row')}.
      {#if study.sealedRows > 0}
        Another {formatCount(study.sealedRows)} are sealed for the final test.
      {:else}
        Nested validation will test the final choice.
      {/if}
      {#if study.classes && study.classes.length > 2}The classes are {formatList(study.classes, 8)}.{/if}
    </p>
  {:else if setup.target === null}
    <p class="muted small">Winnow finds which of the other columns are needed to predict it.</p>
  {:else}
    <Banner tone="danger">{withControls(obstacle ?? '')}</Banner>
  {/if}
</Card>
