<script lang="ts">
  import type { ProjectState } from '../../../src-shared/api/project.ts'
  import { formatNumber } from '../../../src-shared/format.ts'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import { withRole } from './roles.ts'

  let { state }: { state: ProjectState } = $props()
  const { setup, source, study } = $derived(state)
  const others = $derived(source.columns.filter((name) => name !== setup.target))
</script>

<Field label="Event column">
  <Choice
    value={setup.event ?? ''}
    options={setup.event === null ? ['', ...others] : others}
    label={(name) => name || 'Choose the event…'}
    onchange={(name) => configure((current) => withRole(current, name, 'event'))}
  />
</Field>
{#if study?.followUp}
  <Field label="Event value">
    <Choice
      value={study.followUp.states[1]}
      options={study.followUp.states}
      onchange={(positiveClass) => configure({ positiveClass })}
    />
  </Field>
{/if}
{#if setup.event !== null}
  <Field label="Horizon">
    <NumberInput
      value={setup.horizon}
      min={0}
      placeholder={study?.followUp && `${formatNumber(study.followUp.horizon)} (median)`}
      onchange={(horizon) => configure({ horizon })}
      onclear={() => configure({ horizon: null })}
    />
  </Field>
{/if}
