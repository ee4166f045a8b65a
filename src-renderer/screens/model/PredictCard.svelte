<script lang="ts">
  import type { WrappedModel } from '../../../src-shared/api/model.ts'
  import { learnerCatalog } from '../../../src-shared/catalog/learners.ts'
  import type { LearnerName } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import { call, host } from '../../lib/host/index.ts'
  import { isBusy } from '../../lib/jobs.svelte.ts'
  import { attempt } from '../../lib/messages.svelte.ts'
  import { saveAs } from '../../lib/save.ts'

  let { model, learner }: { model: WrappedModel | null; learner: LearnerName } = $props()
  const by = $derived(
    model?.name ??
      `the learner (${learnerCatalog[learner].label}), fitted with every column on the working rows`,
  )

  async function predict() {
    const file = await attempt(() => host.choose('table'))
    if (file) await saveAs('predictions.csv', (out) => call('model.predictFile', { file, out }))
  }
</script>

<Card title="Predict new rows">
  <div class="line">
    <p class="muted">Saves a copy of another table with the predictions of {by}.</p>
    <button disabled={isBusy('model.') || model?.approved === false} onclick={predict}>
      Choose a table…
    </button>
  </div>
</Card>

<style>
  .line {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--gap);
  }
</style>
