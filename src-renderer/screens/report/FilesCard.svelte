<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import type { CsvTable } from '../../../src-shared/api/report.ts'
  import { modelExports } from '../../../src-shared/catalog/model-exports.ts'
  import Card from '../../lib/Card.svelte'
  import { call } from '../../lib/host/index.ts'
  import { query } from '../../lib/query.svelte.ts'
  import { getResults } from '../../lib/results.ts'
  import { saveAs } from '../../lib/save.ts'
  import { saveTable, tableFormat, tableFormats } from '../../lib/table-format.svelte.ts'
  import TableFormat from '../../lib/TableFormat.svelte'

  let { name }: { name: string } = $props()

  const { ranking, selection, explanation } = getResults()
  const rowShapley = query('rowShapley.get', () => ({}))

  /** Each gives what must be done first, or null when there is something to save. */
  function needs(result: { stale: boolean } | null | undefined, first: string): string | null {
    if (!result) return first
    return result.stale ? `Out of date. ${first}` : null
  }
  const needsRanking = $derived(needs(ranking.value, 'Rank the columns first.'))
  const hasPath = $derived(
    selection.value?.branches.some(({ steps }) => steps.length > 0) || selection.value?.holdout,
  )
  const needsPath = $derived(needs(hasPath ? selection.value : null, 'Remove a column first.'))
  const holdout = $derived(selection.value?.holdout)
  const needsFinal = $derived(needs(holdout && selection.value, 'Finish the exclusion first.'))

  const model = (extension: keyof typeof modelExports, otherwise: string) => ({
    first:
      needsFinal ??
      (modelExports[extension].learners.some((own) => own === holdout?.learner) ? null : otherwise),
    format: modelExports[extension].label,
    save: () => saveAs(`${name} model.${extension}`, (path) => call('selection.exportModel', { path })),
  })

  const exported = (table: CsvTable) => ({
    format: tableFormats[tableFormat.chosen].name,
    save: () =>
      saveTable(`${name} ${table}`, (path, verbatim) => call('report.csv', { path, table, verbatim })),
  })

  const files = $derived([
    {
      title: 'Summary',
      text: 'Each column with its indices and its fate.',
      first: needsPath && needsRanking,
      ...exported('summary'),
    },
    {
      title: 'Indices',
      text: 'Sobol and Shapley, with their intervals.',
      first: needsRanking,
      ...exported('indices'),
    },
    {
      title: 'Steps',
      text: 'The foretold and the measured loss of each.',
      first: needsPath,
      ...exported('steps'),
    },
    {
      title: 'Explanations',
      text: 'What mattered in each row.',
      first: needs(explanation.value, 'Explain the rows first.'),
      ...exported('explanations'),
    },
    {
      title: 'Shapley values',
      text: 'Each row’s prediction, shared out among the columns.',
      first: needs(rowShapley.value, 'Compute them under Explain first.'),
      ...exported('row-shapley'),
    },
    {
      title: 'Reduced table',
      text: 'The kept columns, with their original values.',
      first: needsPath,
      ...exported('reduced'),
    },
    {
      title: 'Tested rows',
      text: 'The number, target and predictions of each, to recount the scores.',
      first: needsFinal,
      ...exported('sealed'),
    },
    {
      title: 'Final model',
      text: 'With its repairs and its handling of categories and gaps inside.',
      ...model('onnx', 'This learner cannot be exported.'),
    },
    {
      title: 'Scoring query',
      text: 'The same model, for a database.',
      ...model('sql', 'Only a linear or an additive one can be a query.'),
    },
    {
      title: 'A copy of the project',
      text: 'The data, every result and the log, to open elsewhere.',
      first: null,
      format: 'Winnow',
      save: () => saveAs(`${name} copy.winnow`, (path) => call('project.saveCopy', { path })),
    },
  ])
</script>

<Card title="Files to take away">
  {#snippet actions()}<TableFormat />{/snippet}
  <ul class="plain-list divided">
    {#each files as { title, text, first, format, save } (title)}
      <li>
        <div>
          <strong>{title}</strong>
          <p class="muted small">{text} {first}</p>
        </div>
        <button aria-label="{title} as {format}" disabled={first !== null} onclick={save}>
          <Download size={14} />
          {format}
        </button>
      </li>
    {/each}
  </ul>
</Card>

<style>
  li {
    display: grid;
    grid-template-columns: 1fr 104px;
    gap: 12px;
    align-items: center;
  }
</style>
