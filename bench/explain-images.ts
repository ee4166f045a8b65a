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
writeDiscImages(training, { count: 120, side, seed: 1 })
const discs = writeDiscImages(fresh, { count: 50, side, seed: 2 })
console.log('The model:', runPeer('explained_models', 'images', training, model))

await withWorkbench({}, async (call) => {
  await call('project.create', { from: { file: training }, path: null })
  await call('model.wrap', { from: { file: model }, wrapping: { divide: 255 } })
  const { result, seconds, cpuSeconds } = await timed(() =>
    call('cxplain.compute', { rows: 'all', paper: true }),
  )
  await call('cxplain.apply', { file: fresh })
  const { rows } = await call('cxplain.rows', { source: 'applied', from: 0, count: discs.length })
  const touches = (row, place) => Number(touchesDisc(discs[row], place, result.layout.block, side))
  const chance = mean(
    rows.flatMap(({ row, value }) => range(value.length).map((place) => touches(row, place))),
  )
  console.log(result.mask, result.ensemble.fidelity, result.warnings)
  console.log(`A block at random touches the disc in ${(100 * chance).toFixed(0)}% of the images.`)
  for (const [name, from] of Object.entries({ blue: 0, red: discs.length / 2 })) {
    const own = rows.slice(from, from + discs.length / 2)
    const { rows: measured } = await call('cxplain.rows', {
      source: 'applied',
      from,
      count: 4,
      measure: true,
    })
    const found = own.filter(({ row, value }) => touches(row, indexOfLargest(value))).length
    const byOmega = measured.filter(({ row, measured }) =>
      touches(row, indexOfLargest(measured.omega)),
    ).length
    console.log(
      `${name}: the top block does in ${found} of ${own.length} new images; Ω's in ${byOmega} of ${measured.length}.`,
    )
  }
  console.log(
    `${seconds.toFixed(0)} s, ${cpuSeconds.toFixed(0)} s of CPU, at most ${process.resourceUsage().maxRSS >> 10} MiB.`,
  )
})
