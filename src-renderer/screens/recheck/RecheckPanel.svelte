<script lang="ts">
  import { isCancellation, isFaultOfFile, messageOf } from '../../../src-shared/errors.ts'
  import type { Reading } from '../../../src-shared/reading.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import Choice from '../../lib/Choice.svelte'
  import { formatMoment } from '../../lib/dates.ts'
  import EmptyState from '../../lib/EmptyState.svelte'
  import Field from '../../lib/Field.svelte'
  import FileDrop from '../../lib/FileDrop.svelte'
  import { call } from '../../lib/host/index.ts'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob } from '../../lib/jobs.svelte.ts'
  import Loaded from '../../lib/Loaded.svelte'
  import { go } from '../../lib/navigation.svelte.ts'
  import { query } from '../../lib/query.svelte.ts'
  import { getResults } from '../../lib/results.ts'
  import ReadingDialog from '../data/ReadingDialog.svelte'
  import RecheckResult from './RecheckResult.svelte'

  const { selection } = getResults()
  const checks = query('recheck.get', () => ({}))
  const job = $derived(activeJob('recheck.'))
  let select = $state(true)
  let failure = $state<string | null>(null)
  let shown = $state<string | null>(null)
  let unread = $state<{ path: string; reading: Reading } | null>(null)

  async function check(path: string, reading: Reading = {}) {
    unread = failure = null
    try {
      shown = (await call('recheck.compute', { path, reading, select })).file.sha256
    } catch (error) {
      if (isFaultOfFile(error)) unread = { path, reading }
      else if (!isCancellation(error)) failure = messageOf(error)
    }
  }
</script>

<Loaded query={selection}>
  {#snippet children(current)}
    <Card>
      {#if !current?.holdout || current.stale}
        <EmptyState
          title="Finish the exclusion first"
          text="Once a choice is final, you can add a later file here to see whether the choice still holds."
        >
          <button onclick={() => go('exclude')}>Go to Exclude</button>
        </EmptyState>
      {:else if job}
        <JobProgress {job} />
      {:else}
        <FileDrop
          kind="table"
          title="Add a later file"
          hint="Winnow scores the final model on it and shows what has drifted. It needs the kept columns, and the target for scores."
          onpath={check}
        />
        <label class="check small">
          <input type="checkbox" bind:checked={select} /> Also run the exclusion on it, with the same settings
        </label>
      {/if}
      {#if failure}<Banner tone="danger">{failure}</Banner>{/if}
    </Card>
  {/snippet}
</Loaded>

<Loaded query={checks}>
  {#snippet children(results)}
    {const result = $derived(results.find(({ file }) => file.sha256 === shown) ?? results.at(-1))}
    {#if result && results.length > 1}
      {const labels = $derived(
        new Map(results.map(({ file, at }) => [file.sha256, `${file.name}, ${formatMoment(at)}`])),
      )}
      <div class="fields">
        <Field label="Checked file">
          <Choice
            value={result.file.sha256}
            options={Object.fromEntries(labels)}
            onchange={(key) => (shown = key)}
          />
        </Field>
      </div>
    {/if}
    {#if result}<RecheckResult {result} />{/if}
  {/snippet}
</Loaded>

{#if unread}
  {const { path, reading: initial } = $derived(unread)}
  <ReadingDialog
    {path}
    {initial}
    action="Check it"
    onread={(reading) => check(path, reading)}
    onclose={() => (unread = null)}
  />
{/if}
