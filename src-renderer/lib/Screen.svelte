<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right'
  import type { Snippet } from 'svelte'
  import { go, steps, type StepName } from './navigation.svelte.ts'

  interface Props {
    title: string
    lead: string
    /** The step that the button at the top right leads to. */
    next?: StepName
    /** False while there is still something to do here first; the button is then plain. */
    ready?: boolean
    actions?: Snippet
    children: Snippet
  }
  let { title, lead, next, ready = true, actions, children }: Props = $props()
</script>

<div class="screen stack">
  <header>
    <div>
      <h1>{title}</h1>
      <p class="muted">{lead}</p>
    </div>
    <div class="actions">
      {@render actions?.()}
      {#if next}
        <button class={{ primary: ready }} onclick={() => go(next)}>
          Next: {steps.find(({ name }) => name === next)?.title}
          <ArrowRight size={15} />
        </button>
      {/if}
    </div>
  </header>
  {@render children()}
</div>

<style>
  .screen {
    max-width: 1480px;
    margin-inline: auto;
    padding: 20px 24px 28px;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 24px;
  }

  .actions {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
  }
</style>
