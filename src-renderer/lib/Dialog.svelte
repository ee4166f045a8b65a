<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    wide?: boolean
    onclose: () => void
    actions?: Snippet
    children: Snippet
  }
  let { title, wide = false, onclose, actions, children }: Props = $props()
  const id = $props.id()

  function showModal(dialog: HTMLDialogElement) {
    const opener = document.activeElement
    dialog.showModal()
    return () => {
      if (opener instanceof HTMLElement) opener.focus()
    }
  }
</script>

<dialog class={['stack', { wide }]} aria-labelledby={id} oncancel={onclose} {onclose} {@attach showModal}>
  <h2 {id}>{title}</h2>
  {@render children()}
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</dialog>

<style>
  dialog {
    bottom: var(--messages-height);
    width: 520px;
    max-height: calc(100% - 38px - var(--messages-height));
    padding: 20px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: inherit;
  }

  .wide {
    width: 1040px;
  }

  dialog::backdrop {
    background: #10141880;
  }

  h2 {
    font-size: 17px;
  }

  .row {
    justify-content: end;
  }
</style>
