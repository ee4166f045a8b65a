<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { setupSchema, type Setup } from '../../src-shared/setup.ts'
  import Field from './Field.svelte'
  import NumberInput from './NumberInput.svelte'
  import { configure, project } from './project.svelte.ts'

  interface Props extends Pick<HTMLInputAttributes, 'placeholder' | 'disabled' | 'min' | 'max'> {
    /** Its limits, and whether it may be empty, come from the setup's schema. */
    name: { [Name in keyof Setup]: Setup[Name] extends number | null ? Name : never }[keyof Setup]
    label: string
    hint?: string
    percent?: boolean
  }
  let { name, label, hint, percent, ...attributes }: Props = $props()

  const schema = $derived(setupSchema.shape[name])
  const { minValue, maxValue, isInt } = $derived('unwrap' in schema ? schema.unwrap() : schema)
  const tidy = (value: number) => Number(value.toPrecision(12))
  const shown = (value: number | null) => (percent && value !== null ? tidy(100 * value) : value)
</script>

<Field {label} {hint}>
  <NumberInput
    value={shown(project.state?.setup[name] ?? null)}
    min={shown(minValue)}
    max={Number.isFinite(maxValue) ? shown(maxValue) : null}
    step={isInt ? 1 : 'any'}
    onchange={(value) => configure({ [name]: percent ? tidy(value / 100) : value })}
    onclear={'unwrap' in schema ? () => configure({ [name]: null }) : undefined}
    {...attributes}
  />
</Field>
