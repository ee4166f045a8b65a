<script lang="ts">
  import { getResults } from '../../lib/results.ts'
  import Screen from '../../lib/Screen.svelte'
  import Tabs from '../../lib/Tabs.svelte'
  import RowShapleyPanel from '../row-shapley/RowShapleyPanel.svelte'
  import CxplainPanel from './CxplainPanel.svelte'

  const tabs = [
    { name: 'cxplain', title: 'CXPlain' },
    { name: 'shapley', title: 'Shapley values' },
  ] as const
  let selected = $state<(typeof tabs)[number]['name']>('cxplain')
  const { explanation: saved } = getResults()
</script>

<Screen
  title="Explain"
  lead="Which columns, pixels or words the model relies on, row by row."
  next="report"
  ready={saved.value?.stale === false}
>
  <Tabs label="Method of explanation" {tabs} bind:selected>
    {#if selected === 'cxplain'}<CxplainPanel {saved} />{:else}<RowShapleyPanel />{/if}
  </Tabs>
</Screen>
