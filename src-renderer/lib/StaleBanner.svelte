<script lang="ts">
  import Banner from './Banner.svelte'

  interface Props {
    action?: string
    disabled?: boolean
    onrefresh: () => unknown
  }
  let { action = 'Compute again', disabled = false, onrefresh }: Props = $props()
</script>

<Banner tone="warn">
  <strong>Out of date.</strong> The data or the settings have changed since this was computed.
  {#snippet actions()}
    <button class="small" {disabled} onclick={() => onrefresh()}>{action}</button>
  {/snippet}
</Banner>
