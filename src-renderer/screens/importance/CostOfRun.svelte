<script lang="ts">
  import Banner from '../../lib/Banner.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import { withControls } from '../../lib/remedy-controls.ts'

  let { refitEach = false }: { refitEach?: boolean } = $props()
  const cost = query('importance.cost', () => ({ refitEach }))
</script>

{#if cost.error !== null}
  <Banner tone="danger">{cost.error}</Banner>
{:else if cost.value?.duration === 'seconds'}
  <p class="muted small">Expect seconds. {withControls(cost.value.text)}</p>
{:else if cost.value}
  <Banner tone={cost.value.duration === 'hours' ? 'warn' : 'info'}>
    <strong>Expect {cost.value.duration}.</strong>
    {withControls(cost.value.text)}
  </Banner>
{/if}
