<script lang="ts">
  import type { Ranking } from '../../../src-shared/api/importance.ts'
  import type { StudySummary } from '../../../src-shared/api/project.ts'
  import { effectChart, effectChartHeight, effectNames } from '../../../src-shared/charts/effect-shape.ts'
  import { byImportance } from '../../../src-shared/charts/importance.ts'
  import { countOf, formatCount, formatEstimate, formatNumber } from '../../../src-shared/format.ts'
  import Card from '../../lib/Card.svelte'
  import Chart from '../../lib/Chart.svelte'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { query } from '../../lib/query.svelte.ts'

  interface Props {
    ranking: Ranking
    study: StudySummary
    column: string | undefined
  }
  let { ranking, study, column = $bindable() }: Props = $props()

  const ranked = $derived(byImportance(ranking.features).map(({ name }) => name))
  const columns = $derived(
    [...new Set([...ranked, ...study.variables])].filter((name) => study.variables.includes(name)),
  )
  const shown = $derived(column !== undefined && columns.includes(column) ? column : columns[0])
  const classes = $derived(study.classes && study.classes.length > 2 ? study.classes : study.outputs)
  let shownClass = $derived(classes?.[0])

  const shape = query('importance.effect', () => ({ column: shown, class: shownClass }))
  const job = $derived(activeJob('importance.effect'))
</script>

<Card>
  <div class="fields">
    <Field label="Column">
      <Choice value={shown} options={columns} onchange={(name) => (column = name)} />
    </Field>
    {#if classes && shownClass !== undefined}
      <Field label={study.outputs ? 'Target' : 'Class'}>
        <Choice value={shownClass} options={classes} onchange={(name) => (shownClass = name)} />
      </Field>
    {/if}
    {#if job}<JobProgress {job} />{/if}
  </div>
  <Loaded query={shape}>
    {#snippet children({ curves, outcome })}
      <div class="columns">
        {#each curves as curve, index (index)}
          <div>
            <h2>{outcome} by {curve.feature}</h2>
            <Chart
              title="{outcome} by {curve.feature}"
              description="As seen in the rows, and as the model has it with the other columns held fixed."
              option={(palette) => effectChart(palette, curve, outcome)}
              height={effectChartHeight(curve)}
              figures={() => ({
                headings: [curve.feature, 'Rows', effectNames.observed, effectNames.modelled],
                rows: curve.points.map(({ label, rows, observed, modelled }) => [
                  label,
                  formatCount(rows),
                  formatEstimate(observed, formatNumber),
                  formatNumber(modelled),
                ]),
              })}
            />
            {#each curve.points.filter(({ x }) => curve.kind === 'number' && x === null) as gap (gap.label)}
              <p class="muted small">
                It is missing in {countOf(gap.rows, 'row')}, where the figure is {formatEstimate(
                  gap.observed,
                  formatNumber,
                )}.
              </p>
            {/each}
          </div>
        {/each}
      </div>
      <p class="muted small">
        Where the two part, other columns move along with this one. Neither shows that it causes the outcome.
      </p>
    {/snippet}
  </Loaded>
</Card>
