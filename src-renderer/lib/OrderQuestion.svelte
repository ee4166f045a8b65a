<script lang="ts">
  import type { Stretches } from '../../src-shared/api/stretches.ts'
  import { describeStretches } from '../../src-shared/present/doubts.ts'
  import Banner from './Banner.svelte'
  import { configure, project } from './project.svelte.ts'

  let { stretches }: { stretches: Stretches } = $props()
  let isDeclined = $state(false)
</script>

{#if !isDeclined}
  <Banner tone="warn">
    <div class="stack" role="group" aria-label="A question about the order of the rows">
      <p>
        <strong>Is the order of the rows time?</strong>
        {describeStretches(stretches, project.task)} If it is, later rows are predicted from earlier ones, and the
        work so far must be done again.
      </p>
      <div class="row">
        <button class="small" onclick={() => configure({ rowOrder: 'oldest-first' })}>
          Yes, oldest first
        </button>
        <button class="small" onclick={() => configure({ rowOrder: 'newest-first' })}>
          Yes, newest first
        </button>
        <button class="small" onclick={() => (isDeclined = true)}>No</button>
      </div>
    </div>
  </Banner>
{/if}

<style>
  .stack {
    gap: 8px;
  }
</style>
