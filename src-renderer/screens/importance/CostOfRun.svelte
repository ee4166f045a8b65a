<script lang="ts">
  import Banner from '../../lib/Banner.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'

  let { refitEach = false }: { refitEach?: boolean } = $props()
  const cost = query('importance.cost', () => ({ refitEach }))
  const durations = {
    seconds: 'Expect seconds.',
    minutes: 'Expect some minutes.',
    hours: 'Expect an hour or more.',
  }
</script>

<Loaded query={cost}>
  {#snippet children({ text, duration })}
    {#if duration === 'seconds'}
      <p class="muted small">{durations[duration]} {text}</p>
    {:else}
      <Banner tone={duration === 'hours' ? 'warn' : 'info'}>
        <strong>{durations[duration]}</strong>
        {text}
      </Banner>
    {/if}
  {/snippet}
</Loaded>
