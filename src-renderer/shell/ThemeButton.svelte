<script lang="ts">
  import Moon from '@lucide/svelte/icons/moon'
  import Sun from '@lucide/svelte/icons/sun'
  import { theme } from '../lib/theme.svelte.ts'

  const label = $derived(`Switch to the ${theme.dark ? 'light' : 'dark'} theme`)
</script>

<button class="quiet" aria-label={label} title={label} onclick={() => theme.toggle()}>
  {#if theme.dark}<Sun size={16} />{:else}<Moon size={16} />{/if}
</button>
