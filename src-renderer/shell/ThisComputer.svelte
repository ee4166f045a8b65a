<script lang="ts">
  import { countOf } from '../../src-shared/format.ts'
  import Loaded from '../lib/Loaded.svelte'
  import { query } from '../lib/query.svelte.ts'

  const system = query('system.describe', () => ({}))
</script>

<Loaded query={system}>
  {#snippet children({ platform, threads, versions, backends })}
    <table aria-label="Where neural networks can run">
      <thead><tr><th>Backend</th><th>For neural networks</th></tr></thead>
      <tbody>
        {#each backends as { name, available, device, reason, advice } (name)}
          <tr>
            <th scope="row">{name}</th>
            <td>
              <span class={['badge', { good: available }]}>{available ? 'Available' : 'Not available'}</span>
              {device ?? reason}
              {#if advice}<p class="muted small">{advice}</p>{/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="muted small">
      {platform}, {countOf(threads, 'thread')}. {versions
        .map(({ name, version }) => `${name} ${version}`)
        .join(', ')}.
    </p>
  {/snippet}
</Loaded>

<style>
  th:first-child {
    width: 100px;
    vertical-align: top;
  }

  td {
    overflow-wrap: anywhere;
  }
</style>
