// Each learner's ONNX export in Python's onnxruntime, against the stored model, on rows that it has not seen.
import { exportOnnx } from '../src-main/learners/onnx/export.ts'
import { learnerNamed } from '../src-main/learners/learners.ts'
import { builtInNames, mixedDataset, mixedTable, tasks } from '../test/learners/mixed-table.ts'
import { createRun } from '../test/support/run.ts'
import { scratchFile } from '../test/support/scratch.ts'
import { peerHas, runPeer } from './support/peer.ts'

if (peerHas('onnx', 'onnxruntime')) {
  const run = createRun()
  const fresh = mixedTable(1000, 2)
  fresh.columns[1].levels[7] = 'never seen'
  const models = []
  for (const name of builtInNames) {
    for (const task of tasks) {
      const model = await learnerNamed(name).fit(mixedDataset(mixedTable(600, 1), task), [0, 1, 2, 3], 0, run)
      const expected = [...(await model.predict(fresh, run.signal)).values]
      models.push({
        title: `${name}, ${task}`,
        path: scratchFile('model.onnx', exportOnnx(model.stored)),
        expected,
      })
    }
  }
  const names = fresh.columns.map(({ name }) => name)
  const cells = fresh.columns.map(({ values, codes, levels }) =>
    values ? [...values] : Array.from(codes, (code) => levels[code] ?? ''),
  )
  const peer = runPeer('onnx-export', scratchFile('job.json', JSON.stringify({ names, cells, models })))
  console.log(`Largest difference in onnxruntime ${peer.version}:`)
  models.forEach(({ title }, index) =>
    console.log(`  ${title.padEnd(24)}${peer.differences[index].toExponential(1)}`),
  )
  if (!peer.differences.every((difference) => difference < 1e-5)) process.exitCode = 1
} else console.log('onnx and onnxruntime were not found: set WINNOW_PYTHON to a Python that has them.')
