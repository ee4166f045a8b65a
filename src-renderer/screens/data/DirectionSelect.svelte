<script lang="ts">
  import type { Direction, Setup } from '../../../src-shared/setup.ts'
  import { configure } from '../../lib/project.svelte.ts'
  import SmallSelect from './SmallSelect.svelte'

  /** One that is set can always be taken away, even where the column can no longer have it. */
  let { column, setup, isOffered }: { column: string; setup: Setup; isOffered: boolean } = $props()

  const labels = { free: 'Free', up: 'Up', down: 'Down' }
  const value = $derived(setup.monotone.find((own) => own.column === column)?.direction ?? 'free')

  const choose = (direction: Direction | 'free') =>
    configure(({ monotone }) => ({
      monotone: [
        ...monotone.filter((other) => other.column !== column),
        ...(direction === 'free' ? [] : [{ column, direction }]),
      ],
    }))
</script>

{#if isOffered || value !== 'free'}
  <SmallSelect label="Direction of {column}" {value} {labels} onchange={choose} />
{/if}
