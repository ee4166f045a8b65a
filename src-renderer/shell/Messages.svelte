<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import Banner from '../lib/Banner.svelte'
  import { dismiss, messages } from '../lib/messages.svelte.ts'

  // Shown anew with each message, which lifts it above a dialog that opened since.
  function raise(region: HTMLElement) {
    void messages.list
    region.hidePopover()
    region.showPopover()
  }
</script>

<div class="messages stack tight" popover="manual" role="status" {@attach raise}>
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
    inset: auto 20px 20px auto;
    max-width: 460px;
    padding: 0;
    overflow: visible;
    border: none;
    background: none;
    color: inherit;
  }

  .message {
    border: 1px solid var(--line-strong);
    border-radius: 9px;
    box-shadow: var(--shadow);
  }
</style>
