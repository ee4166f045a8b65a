<script lang="ts">
  import Banner from './Banner.svelte'

  interface Props {
    /** What has changed, in the plural. */
    cause?: string
    action?: string
    disabled?: boolean
    onrefresh: () => unknown
  }
  let {
    cause = 'The data or the settings',
    action = 'Compute again',
    disabled = false,
    onrefresh,
  }: Props = $props()
</script>

<Banner tone="warn">
  <strong>Out of date.</strong>
  {cause} have changed since this was computed.
  {#snippet actions()}
    <button class="small" {disabled} onclick={() => onrefresh()}>{action}</button>
  {/snippet}
</Banner>
