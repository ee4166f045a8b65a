<script lang="ts">
  import { orderingSchema, type Ordering } from '../../../src-shared/api/selection.ts'
  import { orderingCatalog } from '../../../src-shared/catalog/orderings.ts'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'

  let { ordering = $bindable() }: { ordering: Ordering } = $props()
</script>

<Field label="Order of removal" hint={orderingCatalog[ordering].description}>
  <Choice
    bind:value={ordering}
    options={orderingSchema.options}
    label={(name) => orderingCatalog[name].label}
  />
</Field>
