<script lang="ts">
  import { learnerLabels } from '../../../src-shared/catalog/learners.ts'
  import { defaultSetup, type LearnerName } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import { configure } from '../../lib/project.svelte.ts'

  let { learner, canFit }: { learner: LearnerName; canFit: boolean } = $props()

  const hints: Record<LearnerName, string> = {
    boosted: 'Fast, and the most accurate on most tables.',
    forest: 'Steady on small, wide or noisy tables.',
    tree: 'One set of rules that you can read. Less accurate.',
    linear: 'For when the final model is a straight line.',
    mlp: 'For smooth effects and many rows. The slowest.',
    wrapped: 'Refits your command’s model.',
  }
  const offered = $derived(
    (Object.keys(hints) as LearnerName[]).filter((name) => name !== 'wrapped' || canFit || learner === name),
  )
  let chosen = $derived(learner)

  async function choose(name: LearnerName) {
    chosen = name
    if (!(await configure({ learner: name }))) chosen = learner
  }
</script>

<Card
  title="Learner"
  hint="Importance and Exclude refit it on fewer columns. Pick the kind of model that you will really use."
>
  <div class="learners" role="radiogroup" aria-label="Learner">
    {#each offered as name (name)}
      <label class={{ chosen: name === chosen }}>
        <span class="name">
          <input type="radio" name="learner" checked={name === chosen} onchange={() => choose(name)} />
          <strong>{learnerLabels[name]}</strong>
        </span>
        <span class="muted small">{hints[name]}{name === defaultSetup.learner ? ' The default.' : ''}</span>
      </label>
    {/each}
  </div>
</Card>

<style>
  .learners {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(148px, 1fr));
    gap: 10px;
  }

  label {
    display: flex;
    flex-direction: column;
    gap: 4px;
    padding: 10px 12px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-small);
    cursor: pointer;
  }

  .chosen {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  .name {
    display: flex;
    align-items: baseline;
    gap: 6px;
  }

  input {
    margin: 0;
  }
</style>
