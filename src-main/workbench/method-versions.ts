/** Raise one whenever its method's figures change. A learner's version is in its own record. */
export const methodVersions = { estimator: 1, selection: 1, explainer: 1, rowShapley: 1 }
