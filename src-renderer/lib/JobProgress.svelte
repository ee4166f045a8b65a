<script lang="ts">
  import { shareDone, type Job } from '../../src-shared/api/events.ts'
  import { formatDuration } from '../../src-shared/format.ts'
  import { call } from './host/index.ts'
  import { attempt } from './messages.svelte.ts'

  let { job }: { job: Job } = $props()
  const share = $derived(job.progress ? shareDone(job.progress) : 0)
  const stage = $derived(job.state === 'waiting' ? 'Waiting' : (job.progress?.stage ?? 'Starting'))
</script>

<div class="job stack small">
  <div class="line">
    <strong>{job.title}</strong>
    <button
      class="link"
      aria-label="Cancel: {job.title}"
      onclick={() => attempt(() => call('job.cancel', { id: job.id }))}
    >
      Cancel
    </button>
  </div>
  <progress value={share} aria-label={job.title}></progress>
  <div class="line muted">
    <span class="truncate" title={stage}>{stage}</span>
    {#if job.secondsLeft !== null}<span class="number">{formatDuration(job.secondsLeft)} left</span>{/if}
  </div>
</div>

<style>
  .job {
    gap: 3px;
    width: 100%;
    text-align: left;
  }

  .line {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 8px;
  }

  button {
    flex: none;
  }
</style>
