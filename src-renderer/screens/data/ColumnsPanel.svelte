<script lang="ts">
  import type { ColumnProfile, Profile } from '../../../src-shared/api/data.ts'
  import type { ProjectState } from '../../../src-shared/api/project.ts'
  import { countOf, formatNumber, formatPercent } from '../../../src-shared/format.ts'
  import { risingQuantity } from '../../../src-shared/present/monotone.ts'
  import type { ColumnKind } from '../../../src-shared/reading.ts'
  import ColumnSearch, { matches } from '../../lib/ColumnSearch.svelte'
  import { setCost } from '../../lib/costs.ts'
  import { runJob } from '../../lib/jobs.svelte.ts'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { configure } from '../../lib/project.svelte.ts'
  import VirtualTable from '../../lib/VirtualTable.svelte'
  import { returnsToAutomatic } from './automatic.ts'
  import DirectionSelect from './DirectionSelect.svelte'
  import FlagBadge from './FlagBadge.svelte'
  import Histogram from './Histogram.svelte'
  import { withKind } from './kinds.ts'
  import { kindLabels, roleLabels, roleOf, withRole } from './roles.ts'
  import SmallSelect from './SmallSelect.svelte'

  let { project, profile }: { project: ProjectState; profile: Profile } = $props()
  const { setup, source } = $derived(project)
  let search = $state('')
  let flaggedOnly = $state(false)
  const shown = $derived(
    profile.columns.filter(({ name, flags }) => matches(name, search) && (flags.length > 0 || !flaggedOnly)),
  )
  const directionHint = $derived(
    project.study && `As this column rises, ${risingQuantity(project.study)} may go only this way.`,
  )
  const headings = [
    { title: 'Column' },
    { title: 'Type', width: '98px' },
    { title: 'Distribution', width: '84px' },
    { title: 'Values', width: '162px' },
    { title: 'Gaps', width: '56px', number: true },
    { title: 'Role', width: '134px' },
    { title: 'Direction', width: '78px' },
    { title: 'Cost', width: '62px' },
    { title: 'Checks', width: '122px' },
  ]

  function valuesOf({ kind, range, distinct }: ColumnProfile): string {
    if (!range) return countOf(distinct, 'value')
    const ends = range.map((end) => (kind === 'date' ? end.slice(0, 10) : formatNumber(Number(end))))
    return [...new Set(ends)].join(' to ')
  }

  async function setKind({ name, kind }: ColumnProfile, chosen: ColumnKind) {
    const { kinds, ...options } = source.reading
    const automatic = kinds?.some(({ column }) => column === name) ? null : kind
    const isBack = returnsToAutomatic([project.path, options, name], automatic, chosen)
    const reading = withKind(source.reading, name, isBack ? null : chosen)
    return (await runJob('project.reread', { reading })) !== undefined
  }
</script>

{#if profile.columns.length > 12}
  <div class="row">
    <ColumnSearch bind:search />
    <label class="check small">
      <input type="checkbox" bind:checked={flaggedOnly} /> Flagged only
    </label>
    <span class="muted small" role="status">{countOf(shown.length, 'column')}</span>
  </div>
{/if}
<VirtualTable
  label="Columns"
  {headings}
  items={shown}
  maxHeight={580}
  tight
  highlighted={({ name }) => name === setup.target || setup.otherTargets.includes(name)}
>
  {#snippet row(column)}
    {const { name, kind, missing, flags } = $derived(column)}
    {const isFoundGroup = $derived(setup.group === null && name === project.study?.group)}
    {const role = $derived(isFoundGroup ? 'group' : roleOf(setup, name, flags))}
    {const isFeature = $derived(role === 'feature' || role === 'keep')}
    <th scope="row" title={name} class={{ muted: role === 'ignore' }}>{name}</th>
    <td>
      <SmallSelect
        label="Type of {name}"
        value={kind}
        labels={kindLabels}
        onchange={(chosen) => setKind(column, chosen)}
      />
    </td>
    <td><Histogram {column} /></td>
    <td
      class="muted small"
      title={column.range?.join(' to ') ?? column.histogram.map(({ label }) => label).join(', ')}
    >
      {valuesOf(column)}
    </td>
    <td class="number" title={countOf(missing, 'row')}>
      {missing > 0 ? formatPercent(missing / profile.rows) : ''}
    </td>
    <td>
      <SmallSelect
        label="Role of {name}"
        value={role}
        labels={roleLabels}
        onchange={(chosen) =>
          configure((current) => ({
            ...withRole(current, name, chosen, flags),
            ...(isFoundGroup && { autoGroup: false }),
          }))}
      />
    </td>
    <td title={directionHint}>
      <DirectionSelect
        column={name}
        {setup}
        isOffered={isFeature && (kind === 'number' || kind === 'date')}
      />
    </td>
    <td>
      {#if isFeature}
        <NumberInput
          class="small"
          aria-label="Cost of {name}"
          min={0}
          value={setup.costs.find((cost) => cost.column === name)?.cost ?? null}
          onchange={(cost) => setCost(name, cost)}
          onclear={() => setCost(name, null)}
        />
      {/if}
    </td>
    <td>
      {#if flags.length > 0}<FlagBadge flag={flags[0]} />{/if}
    </td>
  {/snippet}
</VirtualTable>
