<script lang="ts">
  import Card from '../../lib/Card.svelte'
  import { formatMoment } from '../../lib/dates.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import Pager from '../../lib/Pager.svelte'
  import { query } from '../../lib/query.svelte.ts'

  const pageSize = 50
  const log = query('project.log', () => ({}))
  let from = $state(0)
</script>

<Card
  title="Decision log"
  hint="Every decision, newest first. Undoing a step adds an entry, and erases none."
>
  {#snippet actions()}<Pager
      noun="entries"
      total={log.value?.length ?? 0}
      size={pageSize}
      bind:from
    />{/snippet}
  <Loaded query={log}>
    {#snippet children(entries)}
      <table class="fixed" aria-label="Decision log">
        <thead><tr><th class="when">When</th><th>What</th><th class="why">Why</th></tr></thead>
        <tbody>
          {#each entries.toReversed().slice(from, from + pageSize) as { at, text, reason }, index (index)}
            <tr>
              <td class="muted"><time datetime={at}>{formatMoment(at)}</time></td>
              <td>{text}</td>
              <td class="muted">{reason}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/snippet}
  </Loaded>
</Card>

<style>
  tbody tr {
    vertical-align: top;
  }

  .when {
    width: 180px;
  }

  .why {
    width: 38%;
  }
</style>
