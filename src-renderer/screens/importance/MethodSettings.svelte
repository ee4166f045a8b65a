<script lang="ts">
  import { estimatorCatalog } from '../../../src-shared/catalog/estimators.ts'
  import { estimatorSchema, type Setup } from '../../../src-shared/setup.ts'
  import Card from '../../lib/Card.svelte'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberSetting from '../../lib/NumberSetting.svelte'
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
      <Choice value={setup.shapley} options={shapleyLabels} onchange={(shapley) => configure({ shapley })} />
    </Field>
    <NumberSetting
      name="budget"
      label="Most sets to evaluate"
      hint="More sets narrow the sampled intervals."
      placeholder="Pick by cost"
      disabled={setup.shapley === 'off'}
    />
    <NumberSetting name="folds" label="Folds" hint="Of the cross-validation." />
    <NumberSetting
      name="level"
      percent
      label="Interval level, %"
      hint="A higher level gives wider intervals."
    />
  </div>
</Card>

<style>
  .fields {
    grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
  }
</style>
