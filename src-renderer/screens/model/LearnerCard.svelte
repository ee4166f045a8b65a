<script lang="ts">
  import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
  import { defaultSetup, learnerSchema, type LearnerName, type Task } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import { configure } from '../../lib/project.svelte.ts'

  interface Props {
    learner: LearnerName
    canFit: boolean
    task?: Task
    hasDirections: boolean
  }
  let { learner, canFit, task, hasDirections }: Props = $props()

  const offered = $derived(
    learnerSchema.options.filter((name) => {
      const { isExternal, tasks, takesDirections } = learnerCatalog[name]
      const suits = (!task || tasks.includes(task)) && (!hasDirections || takesDirections)
      return name === learner || ((canFit || !isExternal) && suits)
    }),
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
          <strong>{learnerCatalog[name].label}</strong>
        </span>
        <span class="muted small">
          {learnerCatalog[name].description}{name === defaultSetup.learner ? ' The default.' : ''}
        </span>
      </label>
    {/each}
  </div>
  {#if hasDirections}
    <p class="muted small">Learners that cannot keep to the columns’ directions are not offered.</p>
  {/if}
</Card>

<style>
  .learners {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(210px, 1fr));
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
