// CXPlain on a generated folder of 224×224 colour images, whose class is the colour of one disc among three, with a
// PyTorch CNN wrapped as ONNX. It counts the new images whose most important block touches that disc.
import { join } from 'node:path'
import { indexOfLargest, mean, range } from '../src-main/compute/statistics.ts'
import { withWorkbench } from '../src-main/hosts/cli/workbench-client.ts'
import { touchesDisc, writeDiscImages } from '../test/support/image-folders.ts'
import { scratchFolder } from '../test/support/scratch.ts'
import { peerHas, runPeer } from './support/peer.ts'
import { timed } from './support/timing.ts'

if (!peerHas('torch', 'PIL', 'onnx')) {
  console.log('Skipped: WINNOW_PYTHON must name a Python with PyTorch, Pillow and onnx.')
  process.exit()
}

const side = 224
const [training, fresh] = [scratchFolder(), scratchFolder()]
const model = join(scratchFolder(), 'discs.onnx')
writeDiscImages(training, { count: 200, side, seed: 1 })
const discs = writeDiscImages(fresh, { count: 50, side, seed: 2 })
console.log('The model:', runPeer('explained_models', 'images', training, model))

await withWorkbench({}, async (call) => {
  await call('project.create', { from: { file: training }, path: null })
  await call('model.wrap', { from: { file: model }, wrapping: { divide: 255 } })
  const { result, seconds, cpuSeconds } = await timed(() => call('cxplain.compute', { rows: 'all' }))
  await call('cxplain.apply', { file: fresh })
  const { rows } = await call('cxplain.rows', { source: 'applied', from: 0, count: discs.length })
  const touches = (row, place) => Number(touchesDisc(discs[row], place, result.layout.block, side))
  const found = rows.filter(({ row, value }) => touches(row, indexOfLargest(value))).length
  const chance = mean(
    rows.flatMap(({ row, value }) => range(value.length).map((place) => touches(row, place))),
  )
  console.log(result.mask, result.ensemble.fidelity, result.warnings)
  console.log(
    `The top block touches the disc in ${found} of ${rows.length} new images; by chance, ${(100 * chance).toFixed(0)}%.`,
  )
  console.log(
    `${seconds.toFixed(0)} s, ${cpuSeconds.toFixed(0)} s of CPU, at most ${process.resourceUsage().maxRSS >> 10} MiB.`,
  )
})
