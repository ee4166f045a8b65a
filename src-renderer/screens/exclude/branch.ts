import type { Branch, Ordering, Selection } from '../../../src-shared/api/selection.ts'

export const activeBranch = ({ branches, activeBranch: active }: Selection): Branch =>
  branches.find(({ id }) => id === active) ?? branches[0]

export const orderingLabels: Record<Ordering, string> = {
  sobol: 'Loss if removed (Sobol)',
  shapley: 'Fair share (Shapley)',
  cxplain: 'Row explanations (CXPlain)',
}
