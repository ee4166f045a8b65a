<script lang="ts">
  import type { ProjectState } from '../../../src-shared/api/project.ts'
  import { targetCatalog } from '../../../src-shared/catalog/targets.ts'
  import { targetsOf } from '../../../src-shared/setup.ts'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import { withRole } from './roles.ts'

  let { state }: { state: ProjectState } = $props()
  const { setup, source, study } = $derived(state)
  const free = $derived(source.columns.filter((name) => !targetsOf(setup).includes(name)))
  const hintFor = (name: string) => {
    const task = study?.targets?.find((target) => target.name === name)?.task
    return task && targetCatalog[task].label
  }

  const replace = (old: string, name: string) =>
    configure((current) => {
      const freed = withRole(current, old, 'feature')
      return { ...freed, ...(name && withRole({ ...current, ...freed }, name, 'otherTargets')) }
    })
</script>

{#each setup.otherTargets as own, place (own)}
  <Field label="Target {place + 2}" hint={hintFor(own)}>
    <Choice
      value={own}
      options={['', own, ...free]}
      label={(name) => name || 'None'}
      onchange={(name) => replace(own, name)}
    />
  </Field>
{/each}
{#key free}
  <Field label="Add a target">
    <Choice
      value=""
      options={['', ...free]}
      label={(name) => name || 'None'}
      onchange={(name) => configure((current) => withRole(current, name, 'otherTargets'))}
    />
  </Field>
{/key}
