// CXPlain on the SMS spam messages, with a scikit-learn pipeline wrapped as a command.
import { join } from 'node:path'
import { describeBar } from '../src-shared/charts/interval-bars.ts'
import { largest } from '../src-shared/explained-rows.ts'
import { packagePath } from '../src-main/compute/locations.ts'
import { withWorkbench } from '../src-main/hosts/cli/workbench-client.ts'
import { scratchFolder } from '../test/support/scratch.ts'
import { peerHas, python, runPeer } from './support/peer.ts'
import { timed } from './support/timing.ts'

if (!peerHas('sklearn', 'pandas')) {
  console.log('Skipped: WINNOW_PYTHON must name a Python with scikit-learn and pandas.')
  process.exit()
}

const file = packagePath('..', 'shared', 'data', 'sms-spam.csv')
const model = join(scratchFolder(), 'spam.pkl')
runPeer('explained_models', 'text', file, model)

await withWorkbench({}, async (call) => {
  await call('project.create', { from: { file }, setup: { target: 'label' }, path: null })
  const words = [python, packagePath('resources', 'model-command', 'serve_sklearn.py'), model]
  await call('model.wrap', { from: { command: { words } } })
  const { result, seconds, cpuSeconds } = await timed(() => call('cxplain.compute', { text: 'text' }))
  console.log(result.ensemble.fidelity)
  console.log(
    `${result.targetRows} messages in ${seconds.toFixed(0)} s (${cpuSeconds.toFixed(0)} s of CPU, without the model's).`,
  )
  for (const row of (await call('cxplain.rows', { from: 0, count: 13 })).rows) {
    const leading = largest(row.value, 4).map((word) => `${row.words[word]} ${describeBar(row.value[word])}`)
    console.log(
      `Row ${row.row}, ${(await call('cxplain.content', { row: row.row })).label}: ${leading.join(', ')}`,
    )
  }
})
