<script lang="ts">
  import { explainSettingsSchema, type ExplainSettings } from '../../../src-shared/api/cxplain.ts'
  import type { ResultOf } from '../../../src-shared/api/index.ts'
  import { explainCaveat } from '../../../src-shared/present/explanations.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob, isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { query, type Query } from '../../lib/query.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import GlobalCard from './GlobalCard.svelte'
  import LossCurves from './LossCurves.svelte'
  import RowsCard from './RowsCard.svelte'
  import SettingsForm from './SettingsForm.svelte'
  import SummaryCard from './SummaryCard.svelte'

  let { saved }: { saved: Query<ResultOf<'cxplain.get'>> } = $props()
  const subjects = query('cxplain.subjects', () => ({}))
  const job = $derived(activeJob('cxplain.compute'))
  let editing = $state(false)

  /** The paper's method was an earlier version's default, and not the analyst's choice. */
  const renewed = ({ settings, earlier }: NonNullable<ResultOf<'cxplain.get'>>) =>
    earlier ? { ...settings, paper: false, joint: settings.joint || null } : settings

  async function compute(settings: ExplainSettings) {
    editing = true
    if (await runJob('cxplain.compute', { ...settings, rows: 'working' })) editing = false
  }
</script>

<Loaded query={saved}>
  {#snippet children(explanation)}
    {#if job}
      <Card
        title="Working"
        hint="The model is asked what each feature is worth; then networks learn to predict that."
      >
        <JobProgress {job} />
        {#if job.progress?.curves}<LossCurves curves={job.progress.curves} />{/if}
      </Card>
    {/if}
    <!-- Hidden and not removed, so that a refused run leaves the choices as they were. -->
    {#if !explanation || editing}
      <div hidden={job !== undefined}>
        <Loaded query={subjects}>
          {#snippet children(found)}
            <SettingsForm
              initial={explanation ? renewed(explanation) : explainSettingsSchema.parse({})}
              subjects={found}
              onstart={compute}
              oncancel={explanation ? () => (editing = false) : undefined}
            />
          {/snippet}
        </Loaded>
      </div>
    {/if}
    {#if explanation && !job && !isBusy('cxplain.switch')}
      <StaleBanner status={explanation} onrefresh={() => compute(renewed(explanation))} />
      {#if !editing}<SummaryCard {explanation} onedit={() => (editing = true)} />{/if}
      {#if explanation.hasOther}
        <Banner>
          {explanation.ensemble ? 'The measured Ω is kept too.' : 'The trained explainer is kept too.'}
          {#snippet actions()}
            <button class="small" onclick={() => runJob('cxplain.switch', {})}>
              {explanation.ensemble ? 'Show the measured Ω' : 'Show the explainer'}
            </button>
          {/snippet}
        </Banner>
      {/if}
      {#each explanation.warnings as warning (warning)}<Banner tone="warn">{warning}</Banner>{/each}
      {#if explanation.ensemble || !explanation.stale}<RowsCard
          {explanation}
          stale={explanation.stale}
        />{/if}
      <div class="columns">
        <GlobalCard {explanation} />
        {#if explanation.ensemble}
          <Card
            title="Training"
            hint="The members' mean loss. One that stops early goes back to its best epoch."
          >
            <LossCurves curves={explanation.ensemble.curves} />
          </Card>
        {/if}
      </div>
      <p class="muted small">{explainCaveat}</p>
    {/if}
  {/snippet}
</Loaded>
