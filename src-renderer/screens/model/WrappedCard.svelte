<script lang="ts">
  import type { WrappedModel } from '../../../src-shared/api/model.ts'
  import { joinWords } from '../../../src-shared/command-words.ts'
  import { countOf } from '../../../src-shared/format.ts'
  import Banner from '../../lib/Banner.svelte'
  import Card from '../../lib/Card.svelte'
  import Dialog from '../../lib/Dialog.svelte'
  import { isBusy, runJob } from '../../lib/jobs.svelte.ts'
  import StaleBanner from '../../lib/StaleBanner.svelte'
  import ScoreSummary from './ScoreSummary.svelte'

  let { model, target, onedit }: { model: WrappedModel; target: string | null; onedit: () => void } = $props()
  const predictsOther = $derived(model.target !== null && model.target !== target)
  let removing = $state(false)

  /** A command from someone else must not hide part of itself in characters that show as nothing. */
  const visible = (text: string) =>
    text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)

  async function remove() {
    removing = false
    await runJob('model.remove', {})
  }
</script>

<Card title="Your own model: {model.name}" hint="{model.summary} · {countOf(model.inputs.length, 'input')}">
  {#snippet actions()}
    <button disabled={!model.approved || predictsOther} onclick={onedit}>Change the wrapping</button>
    <button onclick={() => (removing = true)}>Remove…</button>
  {/snippet}
  <div class="stack">
    {#if model.command && !model.approved}
      {const command = $derived(model.command)}
      <Banner tone="warn">
        <strong>This project wants to run a command on your computer.</strong> It could do anything that you can.
        Nothing runs until you approve it, so do that only if you trust whoever made the project.
      </Banner>
      <pre>{visible(joinWords(command.words))}</pre>
      <div class="row spread">
        <span class="muted small">It would run in {visible(command.folder)}</span>
        <button onclick={() => runJob('model.approve', { command })}>Approve this command</button>
      </div>
    {:else if predictsOther}
      <Banner tone="warn">
        <strong>This model predicts “{model.target}”, which is no longer the target.</strong> It is not used until
        that is the target again. To bring another model, remove this one.
      </Banner>
    {:else}
      <StaleBanner
        status={model}
        action="Score again"
        disabled={isBusy('model.')}
        onrefresh={() => runJob('model.wrap', {})}
      />
    {/if}
    {#if !predictsOther}<ScoreSummary
        score={model.score}
        inSample={model.inSample}
        notes={model.notes}
      />{/if}
  </div>
</Card>

{#if removing}
  <Dialog title="Remove the model?" onclose={() => (removing = false)}>
    <p>
      The project’s copy of {model.name} is deleted, with the measures of what it uses. Your own file is not touched.
    </p>
    {#snippet actions()}
      <button onclick={() => (removing = false)}>Keep it</button>
      <button class="primary" onclick={remove}>Remove the model</button>
    {/snippet}
  </Dialog>
{/if}
