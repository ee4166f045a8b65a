<script lang="ts">
  import type { ModelOrigin } from '../../../src-shared/api/model.ts'
  import { splitWords } from '../../../src-shared/command-words.ts'
  import { defaultTimeoutSeconds } from '../../../src-shared/wrapping.ts'
  import Advanced from '../../lib/Advanced.svelte'
  import Card from '../../lib/Card.svelte'
  import Field from '../../lib/Field.svelte'
  import FileDrop from '../../lib/FileDrop.svelte'
  import { attempt } from '../../lib/messages.svelte.ts'
  import NumberInput from '../../lib/NumberInput.svelte'

  let { onorigin }: { onorigin: (from: ModelOrigin) => void } = $props()
  let line = $state('')
  let folder = $state('')
  let timeoutSeconds = $state(defaultTimeoutSeconds)

  function run(event: SubmitEvent) {
    event.preventDefault()
    void attempt(async () =>
      onorigin({ command: { words: splitWords(line), folder: folder.trim() || undefined, timeoutSeconds } }),
    )
  }
</script>

<Card
  title="Your own model"
  hint="Optional. Winnow then shows which columns it uses, explains its predictions, and compares it with the reduced model."
>
  <div class="columns">
    <FileDrop
      plain
      kind="model"
      title="Drop a model file here"
      hint="ONNX, XGBoost JSON or UBJSON, LightGBM text, or a TensorFlow.js model with its weights"
      button="Choose a model…"
      onpath={(file) => onorigin({ file })}
    />
    <form class="stack tight" onsubmit={run}>
      <Field
        label="Or a command that predicts"
        hint="Any program, such as a Python or R script, that answers lines of JSON. It runs on this computer, with your rights."
      >
        <input
          type="text"
          spellcheck="false"
          placeholder="python serve_sklearn.py model.pkl"
          bind:value={line}
        />
      </Field>
      <Advanced title="Folder and time limit">
        <div class="fields">
          <Field label="Folder to run in">
            <input
              type="text"
              spellcheck="false"
              placeholder="Where Winnow was started"
              bind:value={folder}
            />
          </Field>
          <Field label="Seconds for one answer">
            <NumberInput bind:value={timeoutSeconds} min={1} max={86400} />
          </Field>
        </div>
      </Advanced>
      <div><button disabled={line.trim() === ''}>Run the command</button></div>
    </form>
  </div>
</Card>
