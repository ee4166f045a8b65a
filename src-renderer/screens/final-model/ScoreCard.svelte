<script lang="ts">
  import type { ScoredFile } from '../../../src-shared/api/final-model.ts'
  import { isCancellation, isFaultOfFile, messageOf } from '../../../src-shared/errors.ts'
  import type { Reading } from '../../../src-shared/reading.ts'
  import Advanced from '../../lib/Advanced.svelte'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import FileDrop from '../../lib/FileDrop.svelte'
  import { call } from '../../lib/host/index.ts'
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob } from '../../lib/jobs.svelte.ts'
  import ScoredRows from './ScoredRows.svelte'
  import ScoreReading from './ScoreReading.svelte'

  let { using, title }: { using: 'final' | 'wrapped'; title: string } = $props()

  const job = $derived(activeJob('model.predictFile'))
  let file = $state<string | null>(null)
  let reading = $state.raw<Reading>({})
  let scored = $state.raw<ScoredFile | null>(null)
  let failure = $state.raw<{ text: string; isOfFile: boolean } | null>(null)
  let latest = 0

  async function score(path: string, chosen: Reading = {}) {
    const attempt = ++latest
    ;[file, reading, scored] = [path, chosen, null]
    try {
      const result = await call('model.predictFile', { file: path, reading, using })
      if (attempt === latest) [scored, failure] = [result, null]
    } catch (error) {
      if (attempt !== latest) return
      if (isCancellation(error)) clear()
      else failure = { text: messageOf(error), isOfFile: isFaultOfFile(error) }
    }
  }

  function clear() {
    latest++
    file = scored = failure = null
  }
</script>

<Card {title} hint={file?.split(/[\\/]/).at(-1)}>
  {#snippet actions()}
    {#if file}<button disabled={!!job} onclick={clear}>Score another file</button>{/if}
  {/snippet}
  {#if file}
    {const path = $derived(file)}
    {#if job}<JobProgress {job} />{/if}
    {#if failure}<Banner tone="danger">{failure.text}</Banner>{/if}
    {#if scored}<ScoredRows {scored} request={{ file: path, reading, using }} busy={!!job} />{/if}
    {#snippet fields()}<ScoreReading {path} {reading} onchange={(chosen) => score(path, chosen)} />{/snippet}
    {#if failure?.isOfFile}
      {@render fields()}
    {:else if scored}
      <Advanced title="How the file is read">{@render fields()}</Advanced>
    {/if}
  {:else}
    <FileDrop
      kind="table"
      title="Drop a table to score"
      hint="It needs only the columns that the model reads, in any order. You see the result before you save it."
      button="Choose a table…"
      plain={using === 'wrapped'}
      onpath={score}
    />
  {/if}
</Card>
