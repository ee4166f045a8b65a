<script lang="ts">
  import Banner from '../../lib/Banner.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'

  const cost = query('importance.cost', () => ({}))
</script>

<Loaded query={cost}>
  {#snippet children({ text, duration })}
    {#if duration === 'seconds'}
      <p class="muted small">{text}</p>
    {:else}
      <Banner tone={duration === 'hours' ? 'warn' : 'info'}>{text}</Banner>
    {/if}
  {/snippet}
</Loaded>
