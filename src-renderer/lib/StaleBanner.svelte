<script lang="ts">
  import type { ResultStatus } from '../../src-shared/api/saved.ts'
  import Banner from './Banner.svelte'

  interface Props {
    status: Partial<ResultStatus>
    /** What has changed, in the plural. */
    cause?: string
    action?: string
    disabled?: boolean
    onrefresh: () => unknown
  }
  let {
    status,
    cause = 'The data or the settings',
    action = 'Compute again',
    disabled = false,
    onrefresh,
  }: Props = $props()
</script>

{#if status.stale || status.earlier}
  <Banner tone={status.stale ? 'warn' : 'info'}>
    {#if status.stale}<strong>Out of date.</strong> {cause} have changed since this was computed.
    {:else}<strong>Made by an earlier version.</strong> It stands as it was computed. Today’s methods may give other
      figures.{/if}
    {#snippet actions()}
      <button class="small" {disabled} onclick={() => onrefresh()}>{action}</button>
    {/snippet}
  </Banner>
{/if}
