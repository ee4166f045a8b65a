<script lang="ts">
  import { spreadOf } from '../../../src-shared/catalog/targets.ts'
  import { countOf, formatEstimate, formatPercent } from '../../../src-shared/format.ts'
  import { byUse, modelUseChart, modelUseChartHeight } from '../../../src-shared/charts/model-use.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import JobPrompt from '../../lib/JobPrompt.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { go } from '../../lib/navigation.svelte.ts'
  import Pager from '../../lib/Pager.svelte'
  import { query } from '../../lib/query.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import { modelUseColumns } from '../../../src-shared/present/model.ts'
  import { project } from '../../lib/project.svelte.ts'

  const saved = query('modelUse.get', () => ({}))
  const measure = () => runJob('modelUse.compute', {})
  const size = 15
  let from = $state(0)

  const panels = [
    {
      title: 'Does this model use it?',
      text: 'How much worse it predicts the target with the column shuffled, or held at its median or commonest value.',
      axis: `Share of ${spreadOf(project.task)}`,
      figures: modelUseColumns.slice(0, 2),
    },
    {
      title: 'Could a model do without it?',
      text: 'How much of this model’s predictions a refitted learner loses without the column, and the column’s fair share of them.',
      axis: 'Share of the predictions’ variance',
      figures: modelUseColumns.slice(2),
    },
  ]
</script>

<Loaded query={saved}>
  {#snippet children(use)}
    {#if !use}
      <JobPrompt
        route="modelUse.compute"
        title="Which columns does it use?"
        text="Winnow masks and shuffles each column, and measures what the model loses. Nothing is refitted in your model."
      >
        <button disabled={isBusy('modelUse.')} onclick={measure}>Measure what it uses</button>
      </JobPrompt>
    {:else}
      {const features = $derived(byUse(use.features).slice(from, from + size))}
      <Card
        title="What the model uses"
        hint="On {countOf(use.rows, 'row')}{use.inSample ? ', in-sample' : ''}, with {formatPercent(
          use.level,
        )} intervals."
      >
        {#snippet actions()}<Pager noun="columns" total={use.features.length} {size} bind:from />{/snippet}
        <div class="stack">
          <StaleBanner status={use} disabled={isBusy('modelUse.')} onrefresh={measure} />
          <div class="columns">
            {#each panels as { title, text, axis, figures } (title)}
              {const shown = $derived(figures.filter(({ key }) => features[0]?.[key]))}
              <section class="stack tight">
                <h3>{title}</h3>
                <p class="muted small">{text}</p>
                <Chart
                  {title}
                  description={text}
                  height={modelUseChartHeight(features)}
                  option={(palette) => modelUseChart(palette, features, shown, axis)}
                  figures={() => ({
                    headings: ['Column', ...shown.map((figure) => figure.title)],
                    rows: features.map((feature) => [
                      feature.name,
                      ...shown.flatMap(({ key }) => (feature[key] ? formatEstimate(feature[key]) : [])),
                    ]),
                  })}
                />
              </section>
            {/each}
          </div>
          <ul class="muted small">
            <li>
              A model can lean on a column that another could replace. To see what is lost in predicting the
              real target after refitting, go to <button class="link" onclick={() => go('importance')}>
                Importance
              </button>.
            </li>
            <li>
              The refitted learner ({use.learner}) reproduces {formatPercent(Math.max(0, use.explained))} of the
              predictions’ variance.
            </li>
            {#each use.notes as note (note)}<li>{note}</li>{/each}
          </ul>
        </div>
      </Card>
    {/if}
  {/snippet}
</Loaded>
