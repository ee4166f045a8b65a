<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import Info from '@lucide/svelte/icons/info'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { Snippet } from 'svelte'

  const icons = { info: Info, good: CircleCheck, warn: TriangleAlert, danger: CircleAlert }

  interface Props {
    tone?: keyof typeof icons
    actions?: Snippet
    children: Snippet
  }
  let { tone = 'info', actions, children }: Props = $props()
  const Icon = $derived(icons[tone])
</script>

<div class="banner {tone}" role={tone === 'danger' ? 'alert' : undefined}>
  <span class="icon"><Icon size={16} /></span>
  <div class="text">{@render children()}</div>
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</div>

<style>
  .banner {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 8px 12px;
    border-radius: 8px;
    background: var(--tone-soft);
    font-size: 13.5px;
  }

  .icon {
    display: flex;
    color: var(--tone);
  }

  .text {
    flex: 1;
    min-width: 0;
  }
</style>
