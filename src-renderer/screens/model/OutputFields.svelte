<script lang="ts">
  import type { ModelDraft } from '../../../src-shared/api/model.ts'
  import { parseImageShape, type OutputKind, type Wrapping } from '../../../src-shared/wrapping.ts'
  import Advanced from '../../lib/Advanced.svelte'
  import Choice from '../../lib/Choice.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'

  interface Props {
    draft: ModelDraft
    wrapping: Wrapping
    targetClasses: string[] | null
    onchange: (answers: Wrapping) => void
  }
  let { draft, wrapping, targetClasses, onchange }: Props = $props()

  const outputLabels: Record<OutputKind | 'auto', string> = {
    auto: 'Work it out',
    value: 'A predicted number',
    probabilities: 'Probabilities',
    logits: 'Logits (log-odds)',
    margins: 'Margins, to be calibrated',
  }
  const channelLabels = { auto: 'Work it out', first: 'First', last: 'Last' }
  const names = $derived([...new Set([...(targetClasses ?? []), ...(draft.classes ?? [])])])

  /** A class can stand only once, so it changes places with the one that it replaces. */
  function setClass(classes: string[], place: number, name: string) {
    onchange({
      classes: classes.map((other, at) => (at === place ? name : other === name ? classes[place] : other)),
    })
  }

  function setImage({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const image = parseImageShape(input.value) ?? undefined
    input.setCustomValidity(
      image || input.value === '' ? '' : 'Write it as 28x28, or with channels as 32x32x3.',
    )
    if (input.reportValidity()) onchange({ image })
  }
</script>

{#snippet divide()}
  <Field label="Divide numbers by" hint="255 for a model trained on pixels from 0 to 1.">
    <NumberInput
      value={wrapping.divide ?? null}
      min={1e-9}
      placeholder="1"
      onchange={(by) => onchange({ divide: by })}
      onclear={() => onchange({ divide: undefined })}
    />
  </Field>
{/snippet}

<div class="fields">
  <Field label="The model gives">
    <Choice
      value={draft.output ?? 'auto'}
      options={outputLabels}
      onchange={(kind) =>
        onchange({
          output: kind === 'auto' ? undefined : kind,
          ...(kind === 'value' && { classes: undefined }),
        })}
    />
  </Field>
  {#if draft.takesImage}{@render divide()}{/if}
</div>
{#if draft.classes}
  {const classes = $derived(draft.classes)}
  <div class="fields">
    {#each classes as name, place (place)}
      <Field label="Class of output {place + 1}">
        <Choice value={name} options={names} onchange={(option) => setClass(classes, place, option)} />
      </Field>
    {/each}
  </div>
{/if}
<Advanced title="Images, scaling and gaps">
  <div class="fields">
    <Field label="Image size" hint="Height x width, and x channels.">
      {const { image } = $derived(wrapping)}
      <input
        type="text"
        placeholder="From the model"
        value={image ? `${image.height}x${image.width}x${image.channels}` : ''}
        onchange={setImage}
      />
    </Field>
    <Field label="Channels" hint="Where the model wants them.">
      <Choice
        value={wrapping.channels ?? 'auto'}
        options={channelLabels}
        onchange={(place) => onchange({ channels: place === 'auto' ? undefined : place })}
      />
    </Field>
    {#if !draft.takesImage}{@render divide()}{/if}
    <Field label="Text for a gap" hint="What a text input is given.">
      <input
        type="text"
        placeholder="From the model"
        value={wrapping.missingText ?? ''}
        onchange={({ currentTarget }) => onchange({ missingText: currentTarget.value || undefined })}
      />
    </Field>
  </div>
</Advanced>
