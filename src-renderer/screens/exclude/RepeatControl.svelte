<script lang="ts">
  import JobProgress from '../../lib/JobProgress.svelte'
  import { activeJob } from '../../lib/jobs.svelte.ts'
  import { isWorking } from './act.ts'

  interface Props {
    route: string
    label: string
    action: string
    initial: number
    max: number
    disabled: boolean
    onrun: (times: number) => unknown
  }
  let { route, label, action, initial, max, disabled, onrun }: Props = $props()

  let times = $derived(initial)
  const job = $derived(activeJob(route))

  function submit(event: SubmitEvent) {
    event.preventDefault()
    onrun(times)
  }
</script>

{#if job}
  <div><JobProgress {job} /></div>
{:else}
  <form class="row" onsubmit={submit}>
    <label class="check small">
      {label} <input type="number" required min="2" {max} bind:value={times} />
    </label>
    <button disabled={disabled || isWorking()}>{action}</button>
  </form>
{/if}

<style>
  div {
    width: 300px;
  }

  input {
    width: 68px;
  }
</style>
