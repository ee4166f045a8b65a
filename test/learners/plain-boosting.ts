/** Boosting as LightGBM does it, with the settings of bench/peers/fits.py. */
export const plainBoosting = {
  rounds: 100,
  rate: 0.1,
  depth: 5,
  minLeaf: 20,
  ridge: 1,
  bins: 255,
  choicePrice: 0,
  minGain: 0,
  minGainPerDepth: [0, 0],
  featureHeat: 0,
  cutHeat: 0,
  tests: null,
  heldOut: null,
}
