<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { dismiss, showRefusal } from './messages.svelte.ts'

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'onchange'> {
    value: number | null
    /** Called with a valid number only. Answering false, as `configure` does on a refusal, restores the field. */
    onchange?: (value: number) => unknown
    /** Allows the field to be emptied. */
    onclear?: () => unknown
  }
  let { value = $bindable(), onchange = (to) => void (value = to), onclear, ...attributes }: Props = $props()

  let refusal: number | undefined

  async function commit({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (refusal !== undefined) dismiss(refusal)
    if (!input.validity.valid) {
      // Left in the field, the number would pass for the one that the next job uses.
      const label = input.ariaLabel ?? input.labels?.[0]?.textContent ?? 'The field'
      refusal = showRefusal(`“${label}” is unchanged. ${input.validationMessage}`)
      input.value = String(value ?? '')
      return
    }
    const accepted = await (input.value === '' ? onclear?.() : onchange(input.valueAsNumber))
    if (accepted === false) input.value = String(value ?? '')
  }
</script>

<input type="number" step="any" required={!onclear} {...attributes} {value} onchange={commit} />
