<script lang="ts">
  import Banner from '../../lib/Banner.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import { inWindowWords } from '../../lib/window-words.ts'

  let { refitEach = false }: { refitEach?: boolean } = $props()
  const cost = query('importance.cost', () => ({ refitEach }))
</script>

{#if cost.error !== null}
  <Banner tone="danger">{inWindowWords(cost.error)}</Banner>
{:else if cost.value?.duration === 'seconds'}
  <p class="muted small">Expect seconds. {inWindowWords(cost.value.text)}</p>
{:else if cost.value}
  <Banner tone={cost.value.duration === 'hours' ? 'warn' : 'info'}>
    <strong>Expect {cost.value.duration}.</strong>
    {inWindowWords(cost.value.text)}
  </Banner>
{/if}
