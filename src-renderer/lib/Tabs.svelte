<script lang="ts" generics="Name extends string">
  import type { Snippet } from 'svelte'
  import { dismissSeenErrors } from './messages.svelte.ts'

  interface Props {
    label: string
    tabs: readonly { name: Name; title: string }[]
    selected: Name
    children: Snippet
  }
  let { label, tabs, selected = $bindable(), children }: Props = $props()
  const id = $props.id()

  function select(name: Name) {
    dismissSeenErrors()
    selected = name
  }

  function move(event: KeyboardEvent, from: number) {
    const targets: Partial<Record<string, number>> = {
      ArrowRight: from + 1,
      ArrowLeft: from - 1,
      Home: 0,
      End: -1,
    }
    const target = targets[event.key]
    if (target === undefined) return
    event.preventDefault()
    select(tabs[(target + tabs.length) % tabs.length].name)
    document.getElementById(`${id}-${selected}`)?.focus()
  }
</script>

<div class="stack">
  <div role="tablist" aria-label={label}>
    {#each tabs as { name, title }, index (name)}
      <button
        role="tab"
        id="{id}-{name}"
        aria-selected={name === selected}
        aria-controls="{id}-panel"
        tabindex={name === selected ? 0 : -1}
        onclick={() => select(name)}
        onkeydown={(event) => move(event, index)}
      >
        {title}
      </button>
    {/each}
  </div>
  <div role="tabpanel" class="stack" id="{id}-panel" aria-labelledby="{id}-{selected}">
    {@render children()}
  </div>
</div>

<style>
  [role='tablist'] {
    display: flex;
    flex-wrap: wrap;
    gap: 0 20px;
    border-bottom: 1px solid var(--line);
  }

  [role='tab'],
  [role='tab']:hover:enabled {
    margin-bottom: -1px;
    padding: 4px 2px 6px;
    border: none;
    border-bottom: 2px solid transparent;
    border-radius: 0;
    background: none;
    color: var(--muted);
  }

  [role='tab']:hover:enabled {
    color: var(--text);
  }

  [role='tab'][aria-selected='true']:enabled {
    border-color: var(--accent);
    color: var(--accent);
  }
</style>
