<script lang="ts">
  import Upload from '@lucide/svelte/icons/upload'
  import type { Snippet } from 'svelte'
  import type { PathKind } from '../../src-shared/host.ts'
  import { host } from './host/index.ts'
  import { attempt } from './messages.svelte.ts'

  interface Props {
    kind: PathKind
    title: string
    hint: string
    button?: string
    /** For a view whose next step lies elsewhere. */
    plain?: boolean
    onpath: (path: string) => unknown
    /** Other ways in, beside the button. */
    children?: Snippet
  }
  let { kind, title, hint, button = 'Choose a file…', plain = false, onpath, children }: Props = $props()
  let hovering = $state(false)

  async function take(find: () => Promise<string | null>) {
    const path = await attempt(find)
    if (path) await onpath(path)
  }

  function hover(event: DragEvent) {
    event.preventDefault()
    hovering = true
  }

  function drop(event: DragEvent) {
    event.preventDefault()
    hovering = false
    const files = [...(event.dataTransfer?.files ?? [])]
    if (files.length > 0) void take(() => host.pathOf(kind === 'model' ? files : [files[0]]))
  }
</script>

<div
  role="group"
  aria-label={title}
  class={['stack', { hovering }]}
  ondragover={hover}
  ondragleave={() => (hovering = false)}
  ondrop={drop}
>
  <Upload size={22} color="var(--accent)" />
  <strong>{title}</strong>
  <p class="muted small">{hint}</p>
  <span class="row">
    <button class={{ primary: !plain }} onclick={() => take(() => host.choose(kind))}>{button}</button>
    {@render children?.()}
  </span>
</div>

<style>
  div {
    align-items: center;
    justify-content: center;
    gap: 4px;
    padding: 24px;
    border: 1.5px dashed var(--line-strong);
    border-radius: var(--radius);
    background: var(--surface);
    text-align: center;
  }

  .hovering {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  .row {
    margin-top: 8px;
  }
</style>
