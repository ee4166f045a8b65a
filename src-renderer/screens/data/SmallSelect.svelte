<script lang="ts" generics="Value extends string">
  import Choice from '../../lib/Choice.svelte'

  interface Props {
    /** For a screen reader: the column's heading says it for the eye. */
    label: string
    value: Value
    labels: Record<Value, string>
    onchange: (value: Value) => unknown
  }
  let { label, value, labels, onchange }: Props = $props()
</script>

<label class="compact">
  <span class="visually-hidden">{label}</span>
  <Choice {value} options={labels} {onchange} />
</label>

<style>
  label {
    position: relative;
  }

  label.compact :global(select) {
    min-height: 26px;
    padding: 1px 4px;
    color: var(--text);
    font-size: 12.5px;
  }
</style>
