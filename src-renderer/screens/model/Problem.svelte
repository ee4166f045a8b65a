<script lang="ts">
  import type { Message } from '../../../src-shared/message.ts'
  import Banner from '../../lib/Banner.svelte'
  import { withControls } from '../../lib/remedy-controls.ts'

  let { message }: { message: Message } = $props()
  // After its first line, a message holds code to copy or a program's own output.
  const [first, ...rest] = $derived(withControls(message).split('\n'))
</script>

<Banner tone="danger">{first}</Banner>
{#if rest.length > 0}<pre>{rest.join('\n').replace(/^\n/, '').replace(/^ {2}/gm, '')}</pre>{/if}
