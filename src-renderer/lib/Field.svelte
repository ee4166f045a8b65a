<script lang="ts">
  import type { Snippet } from 'svelte'

  let { label, hint, children }: { label: string; hint?: string; children: Snippet } = $props()
  const id = $props.id()

  function labelControl(field: HTMLElement) {
    const control = field.querySelector('input, select, textarea')
    control?.setAttribute('id', id)
    if (hint) control?.setAttribute('aria-describedby', `${id}-hint`)
  }
</script>

<div class="stack" {@attach labelControl}>
  <label for={id}>{label}</label>
  {@render children()}
  {#if hint}<p id="{id}-hint" class="muted">{hint}</p>{/if}
</div>

<style>
  div {
    gap: 4px;
  }

  label {
    font-size: 12.5px;
    font-weight: 550;
  }

  p {
    font-size: 12px;
    line-height: 1.4;
  }
</style>
