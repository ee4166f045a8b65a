// Section 4.2 of the CXPlain paper: whether a pixel's interval is wider where its rank is more wrong, over the top 2.5%
// of the pixels of 100 test images. The one argument is a project in which to keep the targets between runs.
import { largest } from '../src-shared/explained-rows.ts'
import { pearson, ranksOf } from '../src-main/compute/correlation.ts'
import { createRandom } from '../src-main/compute/random.ts'
import { mean, range, sum } from '../src-main/compute/statistics.ts'
import { formatTable } from '../src-main/hosts/cli/output.ts'
import { withWorkbench } from '../src-main/hosts/cli/workbench-client.ts'
import { mannWhitney } from './support/mann-whitney.ts'
import { explainDigits, logOdds, openMnist, pixels, testDigits } from './support/mnist.ts'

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

/** Fisher's z of each image's correlation between rank error and uncertainty. */
const scores = (rows, uncertainty) =>
  rows.map((row, image) => {
    const { ranks, top } = truths[image]
    const estimated = ranksOf(row.value)
    const errors = top.map((pixel) => Math.abs(ranks[pixel] - estimated[pixel]))
    return Math.atanh(
      pearson(
        errors,
        top.map((pixel) => uncertainty(row, pixel)),
      ),
    )
  })

const width = ({ low, high }, pixel) => high[pixel] - low[pixel]
const measures = {
  Width: width,
  'Width over the estimate': (row, pixel) => width(row, pixel) / row.value[pixel],
}

/** Whether the rows that are marked as not to be relied on are further from their Ω. */
async function reportMarks(call) {
  const { rows } = await call('cxplain.rows', { source: 'applied', from: 0, count: 500, measure: true })
  const misplaced = ({ value, measured }) =>
    sum(value.map((share, pixel) => Math.abs(share - measured.omega[pixel]))) / 2
  for (const [marked, some] of Map.groupBy(
    rows.filter((row) => row.measured.helped),
    (row) => row.unreliable,
  ))
    console.log(
      `${some.length} ${marked ? 'marked' : 'unmarked'} images misplace ${mean(some.map(misplaced)).toFixed(2)} of Ω.`,
    )
}

await withWorkbench({}, async (call) => {
  await openMnist(call, process.argv[2] ?? null)
  const lines = []
  for (const members of [5, 20, 100]) {
    await call('cxplain.compute', { rows: 'all', members })
    const rows = await explainDigits(call, digits)
    if (members === 20) await reportMarks(call)
    const chance = scores(rows, createRandom(members))
    for (const [name, measure] of Object.entries(measures)) {
      const own = scores(rows, measure)
      lines.push([
        name,
        members,
        mean(own).toFixed(2),
        mean(chance).toFixed(2),
        mannWhitney(own, chance).toPrecision(2),
      ])
    }
  }
  console.log(formatTable(['Uncertainty', 'Members', 'Mean z', 'Random', 'Mann–Whitney p'], lines))
})
