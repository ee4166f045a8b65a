<script lang="ts">
  import type { Branch, Selection } from '../../../src-shared/api/selection.ts'
  import type { Scale } from '../../../src-shared/charts/exclusion.ts'
  import ColumnsCard from './ColumnsCard.svelte'
  import CurveCard from './CurveCard.svelte'
  import StepsCard from './StepsCard.svelte'
  import SuggestionCard from './SuggestionCard.svelte'

  interface Props {
    selection: Selection
    branch: Branch
    scale: Scale
    onfinish: () => void
  }
  let { selection, branch, scale, onfinish }: Props = $props()
</script>

<fieldset class="stack" disabled={selection.stale}>
  <div class="panes" style:--left="2fr" style:--right="3fr" style:align-items="stretch">
    <SuggestionCard {selection} {branch} />
    <CurveCard {selection} {branch} {scale} {onfinish} />
  </div>
  {#if branch.steps.length > 0}<StepsCard {branch} {scale} />{/if}
  <ColumnsCard {selection} {branch} />
</fieldset>
