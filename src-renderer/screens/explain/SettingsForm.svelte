<script lang="ts">
  import { untrack } from 'svelte'
  import type { ExplainSettings } from '../../../src-shared/api/cxplain.ts'
  import { targetCatalog } from '../../../src-shared/catalog/targets.ts'
  import type { ResultOf } from '../../../src-shared/api/index.ts'
  import { explainerLabels, lossLabels } from '../../../src-shared/present/explanations.ts'
  import Advanced from '../../lib/Advanced.svelte'
  import Card from '../../lib/Card.svelte'
  import Field from '../../lib/Field.svelte'
  import NumberInput from '../../lib/NumberInput.svelte'
  import { project } from '../../lib/project.svelte.ts'

  interface Props {
    initial: ExplainSettings
    subjects: ResultOf<'cxplain.subjects'>
    onstart: (settings: ExplainSettings) => unknown
    oncancel?: () => void
  }
  let { initial, subjects, onstart, oncancel }: Props = $props()

  const settings = $state(
    untrack(() => ({
      ...initial,
      image: initial.image ?? subjects.image,
      text: initial.text ?? subjects.text,
    })),
  )
  const side = $derived(Math.max(2, Math.round(Math.sqrt((project.state?.source.columns.length ?? 1) - 1))))
  const losses = $derived(project.state?.study ? targetCatalog[project.state.study.task].explainLosses : [])
  const trains = $derived(settings.method === 'cxplain')
  const dimensions = [
    { key: 'height', label: 'Image height' },
    { key: 'width', label: 'Image width' },
    { key: 'channels', label: 'Channels' },
  ] as const

  const subjectOf = () =>
    settings.text !== null ? `text:${settings.text}` : settings.image ? 'image' : 'table'

  function chooseSubject(subject: string) {
    settings.text = subject.startsWith('text:') ? subject.slice('text:'.length) : null
    settings.image =
      subject === 'image' ? (subjects.image ?? { height: side, width: side, channels: 1 }) : null
    settings.explainer = settings.mask = settings.block = null
  }
</script>

{#snippet optional(
  key: 'block' | 'level' | 'trainRows',
  limits: { min: number; max?: number; step?: number },
)}
  <NumberInput
    {...limits}
    value={settings[key]}
    placeholder="Automatic"
    onchange={(value) => (settings[key] = value)}
    onclear={() => (settings[key] = null)}
  />
{/snippet}

<Card
  title="Explain the model"
  hint="Each feature of a row is masked in turn. Its share of the rise in the model's loss is its importance, Ω."
>
  <div class="stack">
    <div class="fields">
      {#if !subjects.isFolder}
        <Field label="Features">
          <select bind:value={subjectOf, chooseSubject}>
            <option value="table">Columns</option>
            <option value="image">Pixels of an image</option>
            {#each subjects.texts as column (column)}<option value="text:{column}">
                Words of {column}
              </option>{/each}
          </select>
        </Field>
      {/if}
      <Field
        label="Method"
        hint={trains
          ? 'Explains new rows without labels or the model.'
          : 'Exact, but needs labels and the model.'}
      >
        <select bind:value={settings.method}>
          <option value="cxplain">Train an explainer</option>
          <option value="granger">Measure Ω (Granger)</option>
        </select>
      </Field>
      {#if settings.text === null}
        <Field label="Mask with">
          <select bind:value={settings.mask}>
            <option value={null}>Automatic</option>
            <option value="sample">Sampled values</option>
            <option value="mean">The mean</option>
            <option value="zero">Zero</option>
          </select>
        </Field>
      {/if}
      {#if trains}
        <Field label="Members" hint="Fewer than 20 give intervals that are too narrow.">
          <NumberInput bind:value={settings.members} min={1} max={100} step={1} />
        </Field>
      {/if}
    </div>
    {#if settings.image}
      {const image = $derived(settings.image)}
      <div class="fields">
        {#if !subjects.isFolder}
          {#each dimensions as { key, label } (key)}
            <Field {label}>
              <NumberInput bind:value={image[key]} min={1} step={1} />
            </Field>
          {/each}
        {/if}
        <Field label="Block size" hint="Pixels along a masked square.">
          {@render optional('block', { min: 1, step: 1 })}
        </Field>
      </div>
    {/if}
    <Advanced>
      <div class="fields">
        <Field label="Loss">
          <select bind:value={settings.loss}>
            <option value={null}>Automatic</option>
            {#each losses as loss (loss)}<option value={loss}>{lossLabels[loss]}</option>{/each}
          </select>
        </Field>
        {#if trains && settings.image}
          <Field label="Network">
            <select bind:value={settings.explainer}>
              <option value={null}>Automatic</option>
              {#each ['mlp', 'unet'] as const as name (name)}<option value={name}>
                  {explainerLabels[name]}
                </option>{/each}
            </select>
          </Field>
        {/if}
        <Field label="Joint targets" hint="Also with the most helpful others masked.">
          <select bind:value={settings.joint}>
            <option value={null}>Automatic</option>
            <option value={true}>Yes</option>
            <option value={false}>No</option>
          </select>
        </Field>
        <Field label="Interval level">{@render optional('level', { min: 0.5, max: 0.999 })}</Field>
        <Field label="Rows to measure">{@render optional('trainRows', { min: 20, step: 1 })}</Field>
      </div>
      {#if trains}
        <label class="check">
          <input type="checkbox" bind:checked={settings.paper} />
          The paper’s method: learn from the labels, masking one feature at a time
        </label>
      {/if}
    </Advanced>
    <div class="row">
      <button
        class={{ primary: !oncancel }}
        onclick={() => onstart({ ...$state.snapshot(settings), paper: trains && settings.paper })}
      >
        {trains ? 'Train the explainer' : 'Measure importance'}
      </button>
      {#if oncancel}<button class="quiet" onclick={oncancel}>Keep the present one</button>{/if}
    </div>
  </div>
</Card>
