<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements'

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'onchange'> {
    value: number | null
    /** Called with a valid number only. Answering false, as `configure` does on a refusal, restores the field. */
    onchange: (value: number) => unknown
    /** Allows the field to be emptied. */
    onclear?: () => unknown
  }
  let { value, onchange, onclear, ...attributes }: Props = $props()

  async function commit({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (!input.reportValidity()) return
    const accepted = await (input.value === '' ? onclear?.() : onchange(input.valueAsNumber))
    if (accepted === false) input.value = String(value ?? '')
  }
</script>

<input type="number" step="any" required={!onclear} {...attributes} {value} onchange={commit} />
