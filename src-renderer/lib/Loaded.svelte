<script lang="ts" generics="Result">
  import type { Snippet } from 'svelte'
  import Banner from './Banner.svelte'
  import type { Query } from './query.svelte.ts'

  let { query, children }: { query: Query<Result>; children: Snippet<[Result]> } = $props()
</script>

{#if query.error !== null}
  <Banner tone="danger">
    {query.error}
    {#snippet actions()}<button class="small" onclick={query.retry}>Try again</button>{/snippet}
  </Banner>
{:else if query.value !== undefined}
  {@render children(query.value)}
{:else if query.loading}
  <p class="muted" aria-busy="true">Loading…</p>
{/if}

<style>
  /* Most answers come at once, and a word that flashes by is only noise. */
  p {
    animation: appear 0s 0.3s backwards;
  }

  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
