<script lang="ts">
  import type { Branch, Selection } from '../../../src-shared/api/selection.ts'
  import { isClosed } from '../../../src-shared/choice.ts'
  import ColumnsCard from './ColumnsCard.svelte'
  import CurveCard from './CurveCard.svelte'
  import ReasonsCard from './ReasonsCard.svelte'
  import StepsCard from './StepsCard.svelte'
  import SuggestionCard from './SuggestionCard.svelte'

  let { selection, branch, onfinish }: { selection: Selection; branch: Branch; onfinish: () => void } =
    $props()
</script>

<fieldset class="stack" disabled={isClosed(selection)}>
  <div class="panes" style:--left="2fr" style:--right="3fr" style:align-items="stretch">
    <SuggestionCard {selection} {branch} />
    <CurveCard {selection} {branch} {onfinish} />
  </div>
  {#if branch.steps.length > 0}<StepsCard {branch} scale={selection} />{/if}
  <ColumnsCard {selection} {branch} />
</fieldset>
<ReasonsCard of="path" />
