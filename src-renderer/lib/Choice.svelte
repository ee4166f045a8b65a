<script lang="ts" generics="Value extends string">
  interface Props {
    value: Value
    /** A list, or the label of each. */
    options: readonly Value[] | Record<Value, string>
    label?: (option: Value) => string
    /** Answering false, as `configure` does on a refusal, restores the field. Without it, `value` is bound. */
    onchange?: (value: Value) => unknown
  }
  let { value = $bindable(), options, label = String, onchange = (to) => void (value = to) }: Props = $props()
  const entries = $derived(
    (Array.isArray(options) ? options.map((option) => [option, label(option)]) : Object.entries(options)) as [
      Value,
      string,
    ][],
  )

  async function commit({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    if ((await onchange(entries[select.selectedIndex][0])) === false) select.value = value
  }
</script>

<select {value} onchange={commit}>
  {#each entries as [option, text] (option)}<option value={option}>{text}</option>{/each}
</select>
