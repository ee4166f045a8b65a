<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import Banner from '../lib/Banner.svelte'
  import { dismiss, markMessagesSeen, messages } from '../lib/messages.svelte.ts'

  // The screens and dialogs leave this much room, so that a message covers nothing.
  let height = $state(0)
  $effect(() => document.documentElement.style.setProperty('--messages-height', `${height}px`))

  // Shown anew with each message, which lifts it above a dialog that opened since.
  function raise(region: HTMLElement) {
    void messages.list
    region.hidePopover()
    region.showPopover()
  }
</script>

<svelte:window onpointerdowncapture={markMessagesSeen} onkeydowncapture={markMessagesSeen} />

<div class="messages" popover="manual" role="status" bind:offsetHeight={height} {@attach raise}>
  {#each messages.list as { id, tone, text } (id)}
    <div class="message">
      <Banner {tone}>
        {text}
        {#snippet actions()}
          <button class="quiet small" aria-label="Dismiss" onclick={() => dismiss(id)}>
            <X size={14} />
          </button>
        {/snippet}
      </Banner>
    </div>
  {/each}
</div>

<style>
  .messages {
    inset: auto 0 0;
    width: auto;
    max-height: 40vh;
    padding: 0;
    border: none;
    background: var(--surface);
    color: inherit;
  }

  .message {
    padding: 6px 12px;
    border-top: 1px solid var(--line);
  }
</style>
