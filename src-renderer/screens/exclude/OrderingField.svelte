<script lang="ts">
  import { orderingSchema, type Ordering } from '../../../src-shared/api/selection.ts'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import { orderingLabels } from './branch.ts'

  let { ordering = $bindable() }: { ordering: Ordering } = $props()

  const hints: Record<Ordering, string> = {
    sobol: 'Removes what is missed least. Best for most tables.',
    shapley: 'Removes what earns the least credit.',
    cxplain: 'Removes what the model leans on least.',
  }
</script>

<Field label="Order of removal" hint={hints[ordering]}>
  <Choice
    value={ordering}
    options={orderingSchema.options}
    label={(name) => orderingLabels[name]}
    onchange={(name) => (ordering = name)}
  />
</Field>
