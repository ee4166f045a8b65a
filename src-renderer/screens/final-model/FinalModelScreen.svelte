<script lang="ts">
  import { describeFinalModel } from '../../../src-shared/present/final-model.ts'
  import Card from '../../lib/Card.svelte'
  import ColumnBadges from '../../lib/ColumnBadges.svelte'
  import EmptyState from '../../lib/EmptyState.svelte'
  import Loaded from '../../lib/Loaded.svelte'
  import { go } from '../../lib/navigation.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'
  import { getResults } from '../../lib/results.ts'
  import Screen from '../../lib/Screen.svelte'
  import ModelDescription from './ModelDescription.svelte'
  import ScoreCard from './ScoreCard.svelte'

  const { selection } = getResults()
  const final = query('finalModel.get', () => ({}))
</script>

<Screen
  title="Final model"
  lead="The kept columns, fitted on every row: see how they act, and score new rows."
  next="explain"
  ready={false}
>
  <Loaded query={final}>
    {#snippet children(model)}
      {#if model}
        <Card>
          <ColumnBadges label="Columns that it reads" columns={model.columns} />
          <p>{describeFinalModel(model).join(' ')}</p>
        </Card>
        <ScoreCard using="final" title="Score new rows" />
        <ModelDescription learner={model.learner} />
      {:else}
        <Card>
          <EmptyState
            title={selection.value?.holdout ? 'The final model is out of date' : 'Finish the exclusion first'}
            text={selection.value?.holdout
              ? 'The data or the method has changed since it was fitted. Take the change back, or run the exclusion again.'
              : 'The columns that you keep are tested, and then fitted on every row. That model is described here, and scores new files.'}
          >
            <button class="primary" onclick={() => go('exclude')}>Go to Exclude</button>
          </EmptyState>
        </Card>
      {/if}
    {/snippet}
  </Loaded>
</Screen>
