<script lang="ts">
  import type { ModelOrigin } from '../../../src-shared/api/model.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { project } from '../../lib/project.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'
  import Screen from '../../lib/Screen.svelte'
  import ScoreCard from '../final-model/ScoreCard.svelte'
  import DirectionsCard from './DirectionsCard.svelte'
  import LearnerCard from './LearnerCard.svelte'
  import LearnerScoresCard from './LearnerScoresCard.svelte'
  import ModelUseCard from './ModelUseCard.svelte'
  import OriginCard from './OriginCard.svelte'
  import WrapCard from './WrapCard.svelte'
  import WrappedCard from './WrappedCard.svelte'

  const wrapped = query('model.get', () => ({}))
  /** The model that is being wrapped. Without `from` it is the project's own. */
  let editing = $state.raw<{ from?: ModelOrigin } | null>(null)
  let refused = $state(false)
</script>

<Screen
  title="Model"
  lead="Choose the learner that is refitted as columns go, and bring your own model if you have one."
  next="importance"
  ready={!editing}
>
  {#if project.state}
    {const { setup, source, study } = $derived(project.state)}
    <Loaded query={wrapped}>
      {#snippet children(model)}
        {#if editing}
          {#key editing}
            <WrapCard
              bind:refused
              from={editing.from}
              earlier={editing.from ? {} : (model?.wrapping ?? {})}
              columns={source.columns.filter((name) => name !== setup.target)}
              targetClasses={study?.classes ?? null}
              onclose={() => (editing = null)}
            />
          {/key}
        {:else}
          <LearnerCard
            task={study?.task}
            learner={setup.learner}
            canFit={model?.canFit ?? false}
            hasDirections={setup.monotone.length > 0}
          />
          {#if study && setup.monotone.length > 0}<DirectionsCard {setup} {study} />{/if}
          {#if study}<LearnerScoresCard learner={setup.learner} />{/if}
          {#if model}
            <WrappedCard {model} target={setup.target} onedit={() => (editing = {})} />
            {#if model.approved && [null, setup.target].includes(model.target)}
              <ModelUseCard />
              <ScoreCard using="wrapped" title="Score new rows with your model" />
            {/if}
          {/if}
        {/if}
        {#if !model}
          <!-- Hidden, not removed, so that a command which fails can be corrected. -->
          <div hidden={editing !== null && !refused}>
            <OriginCard onorigin={(from) => (editing = { from })} />
          </div>
        {/if}
      {/snippet}
    </Loaded>
  {/if}
</Screen>
