<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark'
  import Dialog from '../lib/Dialog.svelte'
  import { host } from '../lib/host/index.ts'
  import Tabs from '../lib/Tabs.svelte'
  import { commandKey } from './commands.ts'
  import ThisComputer from './ThisComputer.svelte'

  const tabs = [
    { name: 'words', title: 'Words' },
    { name: 'keys', title: 'Shortcuts' },
    { name: 'computer', title: 'This computer' },
  ] as const
  let tab = $state<(typeof tabs)[number]['name']>('words')
  let open = $state(false)

  const words = [
    [
      'Share of the variance',
      'The scale of every index: 0 is no better than guessing, and 1 is perfect. It is called R² for a number and Brier skill for classes. Other targets use their own loss, such as the deviance of a count.',
    ],
    [
      'Loss if removed',
      'The Sobol total index: how much worse a model gets when it is refitted without that one column. Two copies of a column both score 0.',
    ],
    [
      'Fair share',
      'The Shapley effect: a column’s part of all that is explained. Two copies split their credit.',
    ],
    [
      'Noise band',
      'How far a score could move with other rows. Sets that differ by less cannot be told apart.',
    ],
    ['Sealed test', 'Rows that are set aside at the start and scored once, for the final choice.'],
    [
      'Nested validation',
      'The whole selection is repeated without each part of the rows in turn, and scored on that part. A small table needs no other test.',
    ],
    [
      'Optimistic',
      'Scored on the rows that also chose the columns, so a little better than new data will give.',
    ],
  ]
  const keys = [
    [`${commandKey}+1 to 7`, 'Go to a step'],
    [`${commandKey}+Z`, 'Undo a removal'],
    [`${commandKey}+Shift+Z`, 'Redo it'],
    ...(host.kind === 'electron'
      ? [
          [`${commandKey}+N`, 'Import a table'],
          [`${commandKey}+O`, 'Open a project'],
        ]
      : [[`${commandKey}+O`, 'Import a table or open a project']]),
    ['← and →', 'Move between tabs'],
    ['Esc', 'Close a dialog'],
  ]
</script>

<button class="quiet" aria-label="Help" title="Help" onclick={() => (open = true)}>
  <CircleHelp size={16} />
</button>

{#if open}
  <Dialog title="Help" onclose={() => (open = false)}>
    <Tabs label="Parts of the help" {tabs} bind:selected={tab}>
      {#if tab === 'computer'}
        <ThisComputer />
      {:else}
        <table>
          <tbody>
            {#each tab === 'words' ? words : keys as [term, meaning] (term)}
              <tr><th scope="row">{term}</th><td>{meaning}</td></tr>
            {/each}
          </tbody>
        </table>
      {/if}
    </Tabs>
    {#snippet actions()}<button onclick={() => (open = false)}>Close</button>{/snippet}
  </Dialog>
{/if}

<style>
  th {
    width: 130px;
    vertical-align: top;
  }
</style>
