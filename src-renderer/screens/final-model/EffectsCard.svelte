<script lang="ts">
  import type { Description, TargetDescription } from '../../../src-shared/api/description.ts'
  import { effectPlot, effectPlotHeight } from '../../../src-shared/charts/effects.ts'
  import { formatCount } from '../../../src-shared/format.ts'
  import {
    describeCurve,
    describePlots,
    effectTable,
    strongestFirst,
  } from '../../../src-shared/present/description.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'

  let { title, target, description }: { title: string; target: TargetDescription; description: Description } =
    $props()

  const plotsAtOnce = 12
  let shown = $state(plotsAtOnce)
  const effects = $derived(strongestFirst(target.effects))
</script>

<Card {title} hint={describePlots(target, description)}>
  <div class="plots">
    {#each effects.slice(0, shown) as effect (effect.name)}
      {const sentences = $derived(
        effect.curves.map((curve) => describeCurve(target, effect, curve)).join(' '),
      )}
      <div>
        <Chart
          title="Effect of {effect.name}"
          description={sentences}
          option={(palette) => effectPlot(palette, effect)}
          height={effectPlotHeight(effect)}
          figures={() => effectTable(effect)}
        />
        <p class="small">{sentences}</p>
      </div>
    {/each}
  </div>
  {#if effects.length > shown}
    <div>
      <button onclick={() => (shown += plotsAtOnce)}>
        Show more ({formatCount(effects.length - shown)} left)
      </button>
    </div>
  {/if}
</Card>

<style>
  .plots {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(280px, 100%), 1fr));
    gap: 24px var(--gap);
  }

  p {
    margin-top: 8px;
    overflow-wrap: anywhere;
  }
</style>
