<script lang="ts">
  import { estimatorCatalog } from '../../../src-shared/catalog/estimators.ts'
  import { estimatorSchema, shapleyModeSchema, type Setup } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { configure } from '../../lib/project.svelte.ts'

  let { setup }: { setup: Setup } = $props()

  const shapleyLabels: Record<Setup['shapley'], string> = {
    auto: 'Pick by cost',
    exact: 'Exact',
    sampled: 'Sampled',
    off: 'Off',
  }
</script>

<Card title="Method" hint="The defaults suit most tables. These settings hold for the Exclude step too.">
  <div class="fields">
    <Field label="Estimator" hint={estimatorCatalog[setup.estimator].description}>
      <Choice
        value={setup.estimator}
        options={estimatorSchema.options}
        label={(name) => estimatorCatalog[name].label}
        onchange={(estimator) => configure({ estimator })}
      />
    </Field>
    <Field label="Shapley effects" hint="Exact visits every set of columns. Off is fastest.">
      <Choice
        value={setup.shapley}
        options={shapleyModeSchema.options}
        label={(mode) => shapleyLabels[mode]}
        onchange={(shapley) => configure({ shapley })}
      />
    </Field>
    <Field label="Most sets to evaluate" hint="More sets narrow the sampled intervals.">
      <NumberInput
        value={setup.budget}
        min={2}
        step={1}
        placeholder="Pick by cost"
        disabled={setup.shapley === 'off'}
        onchange={(budget) => configure({ budget })}
        onclear={() => configure({ budget: null })}
      />
    </Field>
    <Field label="Folds" hint="Of the cross-validation.">
      <NumberInput value={setup.folds} min={2} max={20} step={1} onchange={(folds) => configure({ folds })} />
    </Field>
    <Field label="Interval level, %" hint="A higher level gives wider intervals.">
      <NumberInput
        value={Number((100 * setup.level).toPrecision(12))}
        min={50}
        max={99.9}
        onchange={(percent) => configure({ level: Number((percent / 100).toPrecision(12)) })}
      />
    </Field>
  </div>
</Card>

<style>
  .fields {
    grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
  }
</style>
