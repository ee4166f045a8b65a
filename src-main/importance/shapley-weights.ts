/** By the size s of a subset that lacks a variable: s! (variables − s − 1)! / variables! */
export function shapleyWeights(variables: number): Float64Array {
  const weights = new Float64Array(variables)
  weights[0] = 1 / variables
  for (let size = 1; size < variables; size++) weights[size] = (weights[size - 1] * size) / (variables - size)
  return weights
}
