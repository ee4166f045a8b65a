<script lang="ts">
  import Banner from '../../lib/Banner.svelte'

  let { message }: { message: string } = $props()
  // After its first line, a message holds code to copy or a program's own output.
  const [first, ...rest] = $derived(message.split('\n'))
</script>

<Banner tone="danger">{first}</Banner>
{#if rest.length > 0}<pre>{rest.join('\n').replace(/^\n/, '').replace(/^ {2}/gm, '')}</pre>{/if}
