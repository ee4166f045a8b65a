<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import FileText from '@lucide/svelte/icons/file-text'
  import Minus from '@lucide/svelte/icons/minus'
  import type { Paper } from '../../../src-shared/api/report.ts'
  import { hasOutdatedSubstitutes } from '../../../src-shared/choice.ts'
  import Card from '../../lib/Card.svelte'
  import { call } from '../../lib/host/index.ts'
  import { isBusy } from '../../lib/jobs.svelte.ts'
  import { go, type StepName } from '../../lib/navigation.svelte.ts'
  import { getResults } from '../../lib/results.ts'
  import { saveAs } from '../../lib/save.ts'

  let { name }: { name: string } = $props()

  const { ranking, selection, explanation } = getResults()
  const usesLetter = ['US', 'CA', 'MX', 'PH'].includes(
    new Intl.Locale(navigator.language).maximize().region ?? '',
  )
  let paper = $state<Paper>(usesLetter ? 'letter' : 'a4')

  const parts = $derived.by(
    (): { title: string; step: StepName; tab?: string; result?: { stale: boolean } | null }[] => {
      const chosen = selection.value
      const substitutes = chosen?.substitutes && { stale: chosen.stale || hasOutdatedSubstitutes(chosen) }
      return [
        { title: 'Importance', step: 'importance', result: ranking.value },
        { title: 'The path of removals', step: 'exclude', tab: 'path', result: chosen },
        { title: 'The final test', step: 'exclude', tab: 'sealed', result: chosen?.holdout && chosen },
        { title: 'Substitutes', step: 'exclude', tab: 'substitutes', result: substitutes },
        { title: 'Stability', step: 'exclude', tab: 'stability', result: chosen?.stability && chosen },
        { title: 'Explanations of rows', step: 'explain', result: explanation.value },
      ]
    },
  )

  const save = () => saveAs(`${name} report.pdf`, (path) => call('report.pdf', { path, paper }))
</script>

<Card
  title="A report for a reviewer"
  hint="The conclusion first, then the data, the evidence, the decision log, and what it takes to reproduce it."
>
  <ul class="plain-list" aria-label="What the report holds">
    {#each parts as { title, step, tab, result } (title)}
      <li>
        {#if result?.stale === false}
          <Check size={15} color="var(--good)" />
          <span>{title}</span>
        {:else}
          <Minus size={15} color="var(--muted)" />
          <span class="muted">{title}</span>
          <button class="link small" onclick={() => go(step, tab)}>
            <span class="visually-hidden">{title}:</span>
            {result ? 'Out of date' : 'Not run'}
          </button>
        {/if}
      </li>
    {/each}
  </ul>
  <div class="row">
    <button class="primary" disabled={isBusy('report.pdf')} onclick={save}>
      <FileText size={15} /> Save the PDF…
    </button>
    <select aria-label="Paper" bind:value={paper}>
      <option value="a4">A4</option>
      <option value="letter">Letter</option>
    </select>
  </div>
</Card>

<style>
  li {
    display: grid;
    grid-template-columns: auto 1fr auto;
    gap: 8px;
    align-items: center;
    min-height: 26px;
  }
</style>
