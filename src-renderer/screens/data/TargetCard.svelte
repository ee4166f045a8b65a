<script lang="ts">
  import type { ProjectState } from '../../../src-shared/api/project.ts'
  import { countOf, formatCount, formatList } from '../../../src-shared/format.ts'
  import { targetCatalog, taskWords } from '../../../src-shared/catalog/targets.ts'
  import { taskSchema } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import { returnsToAutomatic } from './automatic.ts'
  import FollowUpFields from './FollowUpFields.svelte'
  import GradeOrder from './GradeOrder.svelte'
  import Obstacle from './Obstacle.svelte'
  import OtherTargets from './OtherTargets.svelte'
  import { withRole, withTask } from './roles.ts'

  let { state }: { state: ProjectState } = $props()
  const { setup, study, source } = $derived(state)
  const task = $derived(setup.task ?? study?.task)

  function setPositive(chosen: string) {
    const classes = study?.classes ?? []
    const automatic = setup.positiveClass === null ? classes[1] : null
    const isBack = returnsToAutomatic([state.path, setup.target, setup.repairs], automatic, chosen)
    return configure({ positiveClass: isBack ? null : chosen })
  }
</script>

<Card>
  <div class="fields">
    <Field
      label="Column to predict"
      hint={task === 'survival'
        ? 'The follow-up time.'
        : study?.targets && targetCatalog[study.targets[0].task].label}
    >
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
          onchange={(task) => configure(withTask(setup, task || null))}
        />
      </Field>
    {/if}
    {#if task === 'count' || setup.exposure !== null}
      <Field label="Exposure" hint="How long, or how much, each row was at risk.">
        <Choice
          value={setup.exposure ?? ''}
          options={['', ...source.columns.filter((name) => name !== setup.target)]}
          label={(name) => name || 'None'}
          onchange={(name) =>
            configure((current) => (name ? withRole(current, name, 'exposure') : { exposure: null }))}
        />
      </Field>
    {/if}
    {#if task === 'ordinal' || setup.order.length > 0}<GradeOrder
        grades={study?.classes ?? setup.order}
      />{/if}
    {#if task === 'survival' || setup.event !== null}<FollowUpFields {state} />{/if}
    {#if task === 'several' || setup.otherTargets.length > 0}<OtherTargets {state} />{/if}
    {#if task === 'classification' && study?.classes?.length === 2}
      <Field label="Positive class">
        <Choice value={study.classes[1]} options={study.classes} onchange={setPositive} />
      </Field>
    {:else if !study && setup.positiveClass !== null && task !== 'survival' && setup.event === null}
      <Field label="Positive class">
        <Choice
          value={setup.positiveClass}
          options={['', setup.positiveClass]}
          label={(name) => name || 'Automatic'}
          onchange={() => configure({ positiveClass: null })}
        />
      </Field>
    {/if}
  </div>
  {#if study?.taskReason}
    <p class="muted small">
      It is predicted as {taskWords(study.task)}, because {study.taskReason}.
      {#each study.rivalTasks as rival, place (rival)}
        {place === 0 ? 'Take it instead as' : ' or'}
        <button class="link" onclick={() => configure(withTask(setup, rival))}>{taskWords(rival)}</button>
      {/each}
    </p>
  {/if}
  {#if study}
    <p class="muted small" role="status">
      {countOf(study.variables.length, 'column')} to judge, on {countOf(study.workingRows, 'row')}.
      {#if study.sealedRows > 0}
        Another {formatCount(study.sealedRows)} are sealed for the final test.
      {:else}
        Nested validation will test the final choice.
      {/if}
      {#if study.followUp}In all, {formatCount(study.followUp.events)} had the event.{/if}
      {#if task === 'classification' && study.classes && study.classes.length > 2}The classes are {formatList(
          study.classes,
          8,
        )}.{/if}
    </p>
  {:else if setup.target === null}
    <p class="muted small">Winnow finds which of the other columns are needed to predict it.</p>
  {:else}
    <Obstacle {state} />
  {/if}
</Card>
