// Section 4.2 of the CXPlain paper: whether a pixel's interval is wider where its rank is more wrong, over the top 2.5%
// of the pixels of 100 test images. The one argument is a project in which to keep the targets between runs.
import { largest } from '../src-shared/explained-rows.ts'
import { pearson, ranksOf } from '../src-main/compute/correlation.ts'
import { createRandom } from '../src-main/compute/random.ts'
import { mean, range, sum } from '../src-main/compute/statistics.ts'
import { formatTable } from '../src-main/hosts/cli/output.ts'
import { withWorkbench } from '../src-main/hosts/cli/workbench-client.ts'
import { mannWhitney } from './support/mann-whitney.ts'
import { logOdds, openMnist, pixels, testDigits, testFile } from './support/mnist.ts'

const digits = (await testDigits()).slice(0, 100)

// The truth is the fall in the log-odds of an image's own digit when one pixel is set to 0.
const truths = []
for (const { image, label } of digits) {
  const inked = range(pixels).filter((pixel) => image[pixel] > 0)
  const [whole, ...masked] = await logOdds([image, ...inked.map((pixel) => image.with(pixel, 0))])
  const falls = Array(pixels).fill(0)
  inked.forEach((pixel, place) => (falls[pixel] = (label === 8 ? 1 : -1) * (whole - masked[place])))
  const top = largest(falls, Math.round(0.025 * pixels)).filter((pixel) => falls[pixel] > 0)
  truths.push({ ranks: ranksOf(falls), top })
}

/** Ω as shares of the inked pixels, which are those that the explainer scores. */
function inkedOmega({ value, measured }) {
  const kept = measured.omega.map((share, pixel) => (value[pixel] > 0 ? share : 0))
  const total = sum(kept)
  return kept.map((share) => share / total)
}

function rankErrors({ value }, { ranks }) {
  const estimated = ranksOf(value)
  return (pixel) => Math.abs(ranks[pixel] - estimated[pixel])
}

function shareErrors(row) {
  const omega = inkedOmega(row)
  return (pixel) => Math.abs(omega[pixel] - row.value[pixel])
}

const width = ({ low, high }, pixel) => high[pixel] - low[pixel]
const ranksSpanned = ({ value, low, high }, pixel) =>
  value.filter((share) => low[pixel] <= share && share <= high[pixel]).length

const comparisons = [
  ['Width in shares', 'rank', width, rankErrors],
  ['Width in ranks', 'rank', ranksSpanned, rankErrors],
  ['A low estimate (control)', 'rank', ({ value }, pixel) => -value[pixel], rankErrors],
  ['Width in shares', 'share', width, shareErrors],
]

/** Fisher's z of each image's correlation between error and uncertainty. */
const scores = (rows, uncertainty, errorsOf) =>
  rows.map((row, image) => {
    const { top } = truths[image]
    return Math.atanh(
      pearson(
        top.map(errorsOf(row, truths[image])),
        top.map((pixel) => uncertainty(row, pixel)),
      ),
    )
  })

await withWorkbench({}, async (call) => {
  await openMnist(call, process.argv[2] ?? null)
  const lines = []
  for (const members of [5, 20, 100]) {
    await call('cxplain.compute', { rows: 'all', paper: true, members })
    await call('cxplain.apply', { file: testFile })
    const { rows } = await call('cxplain.rows', {
      source: 'applied',
      from: 0,
      count: digits.length,
      measure: true,
    })
    for (const [name, error, uncertainty, errorsOf] of comparisons) {
      const [own, chance] = [uncertainty, createRandom(members)].map((one) => scores(rows, one, errorsOf))
      lines.push([
        name,
        error,
        members,
        mean(own).toFixed(2),
        mean(chance).toFixed(2),
        mannWhitney(own, chance).toPrecision(2),
      ])
    }
    for (const [marked, some] of Map.groupBy(rows, (row) => row.unreliable)) {
      const misplaced = mean(some.map((row) => sum(range(pixels).map(shareErrors(row))) / 2))
      console.log(
        `${members} members: ${some.length} ${marked ? 'marked' : 'unmarked'} images misplace ${misplaced.toFixed(2)} of Ω.`,
      )
    }
  }
  console.log(
    formatTable(['Uncertainty', 'Error in', 'Members', 'Mean z', 'Random', 'Mann–Whitney p'], lines),
  )
})
