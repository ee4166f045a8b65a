<script lang="ts">
  import type { Snippet } from 'svelte'
  import Card from './Card.svelte'
  import EmptyState from './EmptyState.svelte'
  import JobProgress from './JobProgress.svelte'
  import { activeJob, isBusy } from './jobs.svelte.ts'

  interface Props {
    title: string
    text: string
    /** While a job of this route runs, its progress stands in place of the controls. */
    route: string
    children: Snippet
  }
  let { title, text, route, children }: Props = $props()
  const job = $derived(activeJob(route))
</script>

<Card>
  <EmptyState {title} {text}>
    {#if job}
      <div><JobProgress {job} /></div>
    {:else if isBusy(route)}
      <p class="muted" aria-busy="true">Working…</p>
    {:else}
      {@render children()}
    {/if}
  </EmptyState>
</Card>

<style>
  div {
    width: 380px;
    max-width: 100%;
  }
</style>
