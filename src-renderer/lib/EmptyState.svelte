<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title, text, children }: { title: string; text: string; children?: Snippet } = $props()
</script>

<div class="stack">
  <h2>{title}</h2>
  <p class="muted">{text}</p>
  {@render children?.()}
</div>

<style>
  div {
    align-items: center;
    gap: 12px;
    padding: 36px 24px;
    text-align: center;
  }

  h2 {
    margin-bottom: -6px;
    font-size: 17px;
  }

  div > :global(p) {
    max-width: 62ch;
    text-wrap: balance;
  }
</style>
