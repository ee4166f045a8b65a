// Section 4.1 of the CXPlain paper: how far the log-odds of 100 test 8s fall when a method's top tenth of the pixels
// is set to 0. The defaults were chosen on the next 200 8s, whose score is given too. `--only PATTERN` picks explainers
// by name, and `--project FILE` keeps the targets between runs.
import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { quantileOfSorted } from '../src-main/compute/statistics.ts'
import { formatTable } from '../src-main/hosts/cli/output.ts'
import { withWorkbench } from '../src-main/hosts/cli/workbench-client.ts'
import { mannWhitney } from './support/mann-whitney.ts'
import {
  changesInLogOdds,
  explainDigits,
  modelFile,
  openMnist,
  sharedPath,
  testDigits,
  testFile,
} from './support/mnist.ts'
import { peerHas, runPeer } from './support/peer.ts'
import { timed } from './support/timing.ts'

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    project: { type: 'string' },
  },
})

const explainers = {
  'MLP (default)': {},
  'U-net, paper, joint': { explainer: 'unet', members: 5, trainRows: 5000, paper: true, joint: true },
  'U-net, paper': { explainer: 'unet', members: 5, trainRows: 5000, paper: true },
  'MLP, paper': { paper: true },
}
const references = {
  Random: 'random',
  Occlusion: 'occlusion',
  'Integrated Gradients': 'integrated_gradients',
  KernelSHAP: 'kernel_shap',
  DeepSHAP: 'deep_shap',
}

const eights = (await testDigits()).filter(({ label }) => label === 8)
const [digits, validation] = [eights.slice(0, 100), eights.slice(100, 300)]
const quantile = (values, share) =>
  quantileOfSorted(
    values.toSorted((a, b) => a - b),
    share,
  )
const median = (values) => quantile(values, 0.5)
const quartiles = (values) =>
  `${median(values).toFixed(1)} (${quantile(values, 0.25).toFixed(1)} to ${quantile(values, 0.75).toFixed(1)})`

const others = {}
let kernelSeconds = null
const { methods } = JSON.parse(readFileSync(sharedPath('reference', 'mnist-log-odds.json'), 'utf8'))
for (const [name, key] of Object.entries(references))
  others[name] = { signed: methods[key].signed.per_image, absolute: methods[key].absolute.per_image }
if (peerHas('lime', 'shap', 'onnxruntime')) {
  const peer = runPeer('mnist', modelFile, testFile, JSON.stringify(digits.map(({ row }) => row)))
  others.LIME = {
    signed: await changesInLogOdds(digits, peer.limeMaps),
    absolute: await changesInLogOdds(
      digits,
      peer.limeMaps.map((map) => map.map(Math.abs)),
    ),
  }
  kernelSeconds = peer.kernelSeconds
  console.log(
    `CPU time an image: KernelSHAP ${(1000 * kernelSeconds).toFixed(0)} ms, LIME ${(1000 * peer.limeSeconds).toFixed(0)} ms.\n`,
  )
} else console.log('LIME and the speed ratio need a WINNOW_PYTHON with lime, shap and onnxruntime.\n')
const lines = Object.entries(others).map(([name, { signed, absolute }]) => [
  name,
  quartiles(signed),
  quartiles(absolute),
])
console.log(formatTable(['Method', 'By signed value: median (quartiles)', 'By size'], lines))

await withWorkbench({}, async (call) => {
  await openMnist(call, options.project ?? null)
  for (const [name, settings] of Object.entries(explainers).filter(([name]) => name.match(options.only))) {
    const training = await timed(() => call('cxplain.compute', { ...settings, rows: 'all' }))
    const maps = (await explainDigits(call, digits)).map(({ value }) => value)
    const explaining = await timed(() => call('cxplain.rows', { source: 'applied', from: 0, count: 1000 }))
    const own = await changesInLogOdds(digits, maps)
    const swapped = await changesInLogOdds(digits, [...maps.slice(1), maps[0]])
    const validationMaps = (await explainDigits(call, validation)).map(({ value }) => value)
    const chosenOn = await changesInLogOdds(validation, validationMaps)
    const { fidelity, members, device } = training.result.ensemble
    const milliseconds = explaining.cpuSeconds
    const ratio = kernelSeconds
      ? `, ${((1000 * kernelSeconds) / milliseconds).toFixed(0)} times faster than KernelSHAP`
      : ''
    const tests = Object.entries(others).map(
      ([other, { signed }]) => `${other} ${mannWhitney(own, signed).toPrecision(2)}`,
    )
    console.log(`
${name}, ${members} members on ${device}: ${quartiles(own)}; with another image's map ${quartiles(swapped)}; on the validation images ${quartiles(chosenOn)}
  Mann–Whitney p: ${[`another image's map ${mannWhitney(own, swapped).toPrecision(2)}`, ...tests].join(', ')}
  Held-out KL ${fidelity.kl.toFixed(3)} (constant ${fidelity.constantKl.toFixed(3)}); no feature helps in ${training.result.unhelpedRows} of ${training.result.targetRows} rows
  Targets and training: ${training.seconds.toFixed(0)} s, ${training.cpuSeconds.toFixed(0)} s of CPU. Explaining: ${milliseconds.toFixed(2)} ms of CPU an image${ratio}`)
    if (
      name.includes('default') &&
      (median(own) <= median(others.DeepSHAP.signed) || median(own) - median(swapped) < 3)
    ) {
      console.log("  Short of the goal: above DeepSHAP, and 3 more than with another image's map.")
      process.exitCode = 1
    }
  }
})
