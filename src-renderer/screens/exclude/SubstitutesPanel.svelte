<script lang="ts">
  import { spreadOf } from '../../../src-shared/catalog/targets.ts'
  import type { Selection } from '../../../src-shared/api/selection.ts'
  import { hasOutdatedSubstitutes, isClosed, keptColumns } from '../../../src-shared/choice.ts'
  import { formatEstimate, formatPercent } from '../../../src-shared/format.ts'
  import { formatLikeness, likenessHint } from '../../../src-shared/present/reasons.ts'
  import Card from '../../lib/Card.svelte'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import { activeJob } from '../../lib/jobs.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import { act, isWorking } from './act.ts'
  import { project } from '../../lib/project.svelte.ts'

  let { selection }: { selection: Selection } = $props()

  const route = 'selection.substitutes'
  const noneRemoved = $derived(keptColumns(selection).length === selection.columns.length)
  const blocked = $derived(isClosed(selection) || noneRemoved || isWorking())
</script>

{#if selection.substitutes && !activeJob(route)}
  {const stale = $derived(!selection.stale && hasOutdatedSubstitutes(selection))}
  <StaleBanner
    status={{ stale }}
    cause="The kept columns"
    disabled={blocked}
    onrefresh={() => act(route, {})}
  />
  <Card
    title="If a kept column were no longer to be had"
    hint="Losses are shares of {spreadOf(project.task)}, against the kept set. {likenessHint}"
  >
    {#snippet actions()}
      <button class="small" disabled={blocked} onclick={() => act(route, {})}>Find again</button>
    {/snippet}
    <table class="fixed" aria-label="Substitutes">
      <thead>
        <tr>
          <th>Kept column</th><th class="number">Loss without it</th><th>Could stand in</th>
          <th class="number">Likeness</th><th class="number">Loss with the stand-in</th><th class="number">
            Won back
          </th>
        </tr>
      </thead>
      <tbody>
        {#each selection.substitutes as { column, lossWithout, standIns } (column)}
          <tr>
            <th scope="row">{column}</th>
            <td class="number">{formatEstimate(lossWithout)}</td>
            {#if standIns.length === 0}
              <td class="muted" colspan="4">No removed column can stand in.</td>
            {:else}
              <td>
                {#each standIns as one (one.column)}<p class="truncate" title={one.column}>
                    {one.column}
                  </p>{/each}
              </td>
              <td class="number">
                {#each standIns as one (one.column)}<p>{formatLikeness(one.likeness)}</p>{/each}
              </td>
              <td class="number">
                {#each standIns as one (one.column)}<p>{formatEstimate(one.loss)}</p>{/each}
              </td>
              <td class="number">
                {#each standIns as one (one.column)}<p>{formatPercent(one.recovered)}</p>{/each}
              </td>
            {/if}
          </tr>
        {/each}
      </tbody>
    </table>
  </Card>
{:else}
  <JobPrompt
    {route}
    title="What could stand in for a kept column?"
    text="For each column that you keep, Winnow tries the removed ones that resemble it in its place, and measures the loss.{noneRemoved
      ? ' Remove some columns first.'
      : ''}"
  >
    <button class="primary" disabled={blocked} onclick={() => act(route, {})}>Find substitutes</button>
  </JobPrompt>
{/if}

<style>
  thead th:is(:nth-child(4), :last-child) {
    width: 90px;
  }

  tr > :nth-child(3) {
    padding-left: 36px;
  }

  tbody tr {
    vertical-align: top;
  }
</style>
