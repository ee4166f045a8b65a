<script lang="ts">
  import type { InputMatch } from '../../../src-shared/api/model.ts'
  import { shortNames } from '../../../src-shared/charts/short-names.ts'
  import Pager from '../../lib/Pager.svelte'

  interface Props {
    matches: InputMatch[]
    columns: string[]
    onchoose: (input: string, column: string) => void
  }
  let { matches, columns, onchoose }: Props = $props()

  const size = 10
  const reasons = {
    choice: 'Your choice',
    name: 'Same name',
    'similar-name': 'Similar name',
    position: 'By position',
  }
  let from = $state(0)
  const isAsked = ({ input, column }: InputMatch) => column === null && !input.startsWith('#')
  const ordered = $derived(matches.toSorted((a, b) => Number(isAsked(b)) - Number(isAsked(a))))
  const short = $derived(
    shortNames(
      matches.map(({ input }) => input),
      20,
    ),
  )
</script>

<table class="fixed dense" aria-label="The model’s inputs">
  <thead>
    <tr><th scope="col">Input</th><th scope="col">Column</th><th scope="col">Matched</th></tr>
  </thead>
  <tbody>
    {#each ordered.slice(from, from + size) as match, place (from + place)}
      {const { input, column, by, indicates, suggestions } = $derived(match)}
      <tr>
        <th scope="row" class="truncate" title={input}>{short(input)}</th>
        <td>
          <select
            class="small"
            aria-label="Column for {input}"
            value={column ?? ''}
            onchange={({ currentTarget }) => onchoose(input, currentTarget.value)}
          >
            {#if column === null}<option value="" disabled>Choose a column</option>{/if}
            {#if suggestions.length > 0}
              <optgroup label="Suggested">
                {#each suggestions as name (name)}<option value={name}>{name}</option>{/each}
              </optgroup>
            {/if}
            {#each columns.filter((name) => !suggestions.includes(name)) as name (name)}<option value={name}>
                {name}
              </option>{/each}
          </select>
        </td>
        <td>
          <span class={['badge', { danger: !by, warn: by === 'similar-name' }]}>
            {indicates === undefined ? (by ? reasons[by] : 'Which?') : '0 or 1'}
          </span>
        </td>
      </tr>
    {/each}
  </tbody>
</table>
<Pager noun="inputs" total={matches.length} {size} bind:from />

<style>
  thead th:last-child {
    width: 116px;
  }

  select {
    width: 100%;
  }
</style>
