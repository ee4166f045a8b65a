<script lang="ts">
  import type { Interactions } from '../../../src-shared/api/importance.ts'
  import {
    clearPairs,
    interactionMap,
    interactionMapHeight,
    pairKindLabels,
  } from '../../../src-shared/charts/interaction-map.ts'
  import { formatEstimate, formatIndex } from '../../../src-shared/format.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import ColumnPicker from '../../lib/ColumnPicker.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'

  let { variables }: { variables: string[] } = $props()

  const route = 'importance.interactions.compute'
  const mostColumns = 40
  const interactions = query('importance.interactions.get', () => ({}))
  let chosen = $state.raw<string[] | null>(null)

  const lists = [
    { kind: 'synergy', hint: 'The pair tells more than the two do apart. Keep both or neither.' },
    { kind: 'redundancy', hint: 'They carry some of the same signal. One may cover for the other.' },
  ] as const

  const strongest = (result: Interactions, wanted: string) =>
    clearPairs(result)
      .filter(({ kind }) => kind === wanted)
      .slice(0, 5)

  function measure(columns?: string[]) {
    chosen = null
    return runJob(route, { columns })
  }
</script>

<Loaded query={interactions}>
  {#snippet children(result)}
    {#if !result || isBusy(route)}
      <JobPrompt
        {route}
        title="See which columns work together, and which repeat each other"
        text="Winnow compares what each pair explains with what the two explain apart."
      >
        <button class="primary" disabled={variables.length < 2} onclick={() => measure()}>
          Measure the pairs
        </button>
      </JobPrompt>
    {:else}
      <StaleBanner status={result} onrefresh={measure} />
      <div class="panes" style:--left="2fr" style:--right="1fr">
        <Card title="Pairs of columns" hint={result.note}>
          {#snippet actions()}
            <button
              class="small"
              onclick={() => (chosen = result.columns.filter((name) => variables.includes(name)))}
            >
              Choose columns…
            </button>
          {/snippet}
          <Chart
            title="Interaction and redundancy"
            description="The strongest pairs are listed beside it."
            option={(palette) => interactionMap(palette, result)}
            height={interactionMapHeight(result)}
            figures={() => ({
              headings: ['Pair', 'Interaction', 'Verdict'],
              rows: result.pairs.map(({ first, second, interaction, kind }) => [
                `${first} and ${second}`,
                formatEstimate(interaction),
                pairKindLabels[kind],
              ]),
            })}
          />
        </Card>
        <div class="stack">
          {#each lists as { kind, hint } (kind)}
            <Card title={pairKindLabels[kind]} {hint}>
              <ul class="plain-list small">
                {#each strongest(result, kind) as { first, second, interaction }, index (index)}
                  <li>
                    <span>{first} and {second}</span>
                    <span class="number">{formatIndex(interaction.value)}</span>
                  </li>
                {:else}
                  <li>No pair stands out from noise.</li>
                {/each}
              </ul>
            </Card>
          {/each}
        </div>
      </div>
    {/if}
  {/snippet}
</Loaded>

{#if chosen}
  {const columns = $derived(chosen)}
  <Dialog title="Pairs of which columns?" onclose={() => (chosen = null)}>
    <p class="muted">Choose from 2 to {mostColumns}.</p>
    <ColumnPicker label="Columns to pair" columns={variables} bind:chosen />
    {#snippet actions()}
      <button onclick={() => (chosen = null)}>Cancel</button>
      <button
        class="primary"
        disabled={columns.length < 2 || columns.length > mostColumns}
        onclick={() => measure(columns)}
      >
        Measure the pairs
      </button>
    {/snippet}
  </Dialog>
{/if}

<style>
  li {
    display: flex;
    justify-content: space-between;
    gap: 12px;
    padding-block: 2px;
    overflow-wrap: anywhere;
  }
</style>
