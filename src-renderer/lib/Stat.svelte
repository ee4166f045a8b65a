<script lang="ts">
  let { label, value, note }: { label: string; value: string; note?: string } = $props()
</script>

<dl>
  <dt class="muted small">{label}</dt>
  <dd class="value">{value}</dd>
  {#if note}<dd class="muted small">{note}</dd>{/if}
</dl>

<style>
  dl {
    flex: 1;
    align-self: start;
    min-width: 96px;
  }

  .value {
    font-size: 20px;
    font-weight: 620;
    line-height: 1.3;
    letter-spacing: -0.01em;
  }
</style>
