<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    title?: string
    hint?: string
    actions?: Snippet
    children: Snippet
  }
  let { title, hint, actions, children }: Props = $props()
  const id = $props.id()
</script>

<section class="stack" aria-labelledby={title && id}>
  {#if title || actions}
    <header>
      <div>
        {#if title}<h2 {id}>{title}</h2>{/if}
        {#if hint}<p class="muted small">{hint}</p>{/if}
      </div>
      {#if actions}<div class="row">{@render actions()}</div>{/if}
    </header>
  {/if}
  {@render children()}
</section>

<style>
  section {
    gap: 12px;
    padding: 14px 16px 16px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  header {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 16px;
  }

  header > :first-child {
    min-width: 0;
  }

  .row {
    flex: none;
  }
</style>
