<script lang="ts" generics="Value extends string">
  interface Props {
    value: Value
    options: readonly Value[]
    label: (option: Value) => string
    /** Answering false, as `configure` does on a refusal, restores the field. */
    onchange: (value: Value) => unknown
  }
  let { value, options, label, onchange }: Props = $props()

  async function commit({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    if ((await onchange(options[select.selectedIndex])) === false) select.value = value
  }
</script>

<select {value} onchange={commit}>
  {#each options as option (option)}
    <option value={option}>{label(option)}</option>
  {/each}
</select>
