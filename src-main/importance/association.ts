// A cheap, model-free guide to which columns resemble each other. It only chooses which refits are worth making.
import { remembered } from '../compute/remembered.ts'
import { defineTask } from '../compute/worker-task.ts'
import type { Subset } from '../learners/learner.ts'
import type { Dataset } from '../table/dataset.ts'
import { bandsOf, type Bands } from '../table/bands.ts'
import { atMostRows } from '../table/row-sample.ts'

const mostRows = 2000
const mostBands = 10
const cells = new Int32Array((mostBands + 1) ** 2)

/** Of the joint distribution, in nats, with Miller and Madow's correction. */
function entropy({ ofRow: first }: Bands, { ofRow: second }: Bands): number {
  const rows = first.length
  cells.fill(0)
  for (let row = 0; row < rows; row++) cells[first[row] * (mostBands + 1) + second[row]]++
  let total = -0.5 / rows
  for (const count of cells) if (count > 0) total += (0.5 - count * Math.log(count / rows)) / rows
  return total
}

const banded = remembered((data: Dataset) =>
  atMostRows(data, mostRows, 0).features.map((feature) => {
    const bands = bandsOf(feature, Math.min(mostBands, Math.ceil(Math.sqrt(data.rows / 5))))
    return { bands, entropy: entropy(bands, bands) }
  }),
)

/** For two normal variables this is the square of their correlation. */
const squaredCorrelation = (information: number) => 1 - Math.exp(-2 * Math.max(information, 0))

/** For each of `variables`, how far each variable of the dataset gives it away: 0 to 1, on the scale of a correlation. */
export const measureAssociation = defineTask(
  'importance.measureAssociation',
  (data: Dataset, variables: Subset) => {
    const features = banded(data)
    function between(own: number, other: number): number {
      const [a, b] = [features[own], features[other]]
      const shared = squaredCorrelation(a.entropy + b.entropy - entropy(a.bands, b.bands))
      return shared > 1e-9 ? Math.sqrt(shared / squaredCorrelation(a.entropy)) : 0
    }
    return variables.map((variable) =>
      Float64Array.from(data.variables, (other) =>
        data.variables[variable].features.reduce(
          (most, own) =>
            other.features.reduce((best, feature) => Math.max(best, between(own, feature)), most),
          0,
        ),
      ),
    )
  },
)
