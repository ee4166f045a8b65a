/// <reference types="@webgpu/types" />
// The neighbour sweep on a GPU: one thread for each row and four subsets, which visits every other row.
import { defineDeviceTask } from '../../compute/backends/device-task.ts'
import { range } from '../../compute/statistics.ts'
import type { Subset } from '../../learners/learner.ts'
import { sumByBlock, type Blocks } from '../../evaluation/blocks.ts'
import type { Space } from './neighbour-space.ts'

interface Sweep {
  space: Space
  blocks: Blocks
  weights: Float64Array | null
  subsets: Subset[]
}

const workgroupSize = 64
/** Drivers reset a GPU that is busy for about two seconds, so one dispatch is kept well short of that. */
const mostGapsPerDispatch = 2e9
const mostQuadsPerDispatch = 256

const shaderFor = (rows: number, caps: number[], outputs: number) => /* wgsl */ `
const rows = ${rows}u;
const axes = ${caps.length}u;
const outputs = ${outputs}u;
const width = axes + outputs;
const caps = array<f32, axes>(${caps.map((cap) => cap.toExponential()).join()});

@group(0) @binding(0) var<storage> cells: array<f32>;
@group(0) @binding(1) var<storage> unitAndSide: array<vec2i>;
@group(0) @binding(2) var<storage> masks: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> losses: array<vec4f>;

@compute @workgroup_size(${workgroupSize})
fn main(@builtin(global_invocation_id) id: vec3u) {
  let query = id.x;
  if (query >= rows) { return; }
  var own: array<f32, axes>;
  var mask: array<vec4f, axes>;
  for (var axis = 0u; axis < axes; axis++) {
    own[axis] = cells[query * width + axis];
    mask[axis] = masks[id.y * axes + axis];
  }
  let place = unitAndSide[query];
  var least = vec4f(3e38);
  var ties = vec4f();
  var totals: array<vec4f, outputs>;
  for (var row = 0u; row < rows; row++) {
    let other = unitAndSide[row];
    if (other.x == place.x || other.y != place.y) { continue; }
    var apart = vec4f();
    for (var axis = 0u; axis < axes; axis++) {
      let gap = cells[row * width + axis] - own[axis];
      apart += mask[axis] * min(gap * gap, caps[axis]);
    }
    if (all(apart > least)) { continue; }
    let stays = vec4f(apart >= least);
    let joins = vec4f(apart <= least);
    ties = ties * stays + joins;
    for (var k = 0u; k < outputs; k++) { totals[k] = totals[k] * stays + joins * cells[row * width + axes + k]; }
    least = min(least, apart);
  }
  var loss = vec4f();
  for (var k = 0u; k < outputs; k++) {
    let gap = cells[query * width + axes + k] * ties - totals[k];
    loss += gap * gap;
  }
  losses[id.y * rows + query] = loss / (ties * (ties + 1));
}`

export const neighbourErrorsOnGpu = defineDeviceTask(
  'importance.neighbourErrors',
  async ({ space, blocks, weights, subsets }: Sweep, { webgpu }): Promise<Float64Array[]> => {
    const device = webgpu as GPUDevice
    const rows = space.units.length
    const axes = space.variables.flatMap((own, variable) => own.map((axis) => ({ ...axis, variable })))
    const columns = [...axes.map(({ values }) => values), ...space.targets]
    const affordable = Math.ceil(mostGapsPerDispatch / (rows ** 2 * axes.length))
    const quads = Math.min(affordable, mostQuadsPerDispatch, Math.ceil(subsets.length / 4))

    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage
    function upload(values: Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>): GPUBuffer {
      const buffer = device.createBuffer({ size: values.byteLength, usage: STORAGE | COPY_DST })
      device.queue.writeBuffer(buffer, 0, values)
      return buffer
    }
    const cells = new Float32Array(rows * columns.length)
    columns.forEach((values, column) =>
      values.forEach((value, row) => (cells[row * columns.length + column] = value)),
    )
    const places = Int32Array.from(range(rows).flatMap((row) => [space.units[row], space.sides[row]]))
    const mask = new Float32Array(quads * axes.length * 4)
    const masks = upload(mask)
    const losses = device.createBuffer({ size: quads * rows * 16, usage: STORAGE | COPY_SRC })
    const readable = device.createBuffer({ size: losses.size, usage: MAP_READ | COPY_DST })
    const bound = [upload(cells), upload(places), masks, losses]

    const caps = axes.map(({ cap }) => cap)
    const module = device.createShaderModule({ code: shaderFor(rows, caps, space.targets.length) })
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } })
    const bindings = device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: bound.map((buffer, binding) => ({ binding, resource: { buffer } })),
    })

    const errors: Float64Array[] = []
    const ofRow = new Float32Array(rows)
    for (let first = 0; first < subsets.length; first += 4 * quads) {
      const batch = subsets.slice(first, first + 4 * quads)
      batch.forEach((subset, index) =>
        axes.forEach(({ variable }, axis) => {
          mask[((index >> 2) * axes.length + axis) * 4 + (index & 3)] = Number(subset.includes(variable))
        }),
      )
      device.queue.writeBuffer(masks, 0, mask)
      const encoder = device.createCommandEncoder()
      const pass = encoder.beginComputePass()
      pass.setPipeline(pipeline)
      pass.setBindGroup(0, bindings)
      pass.dispatchWorkgroups(Math.ceil(rows / workgroupSize), Math.ceil(batch.length / 4))
      pass.end()
      encoder.copyBufferToBuffer(losses, 0, readable, 0, losses.size)
      device.queue.submit([encoder.finish()])
      await readable.mapAsync(GPUMapMode.READ)
      const read = new Float32Array(readable.getMappedRange())
      for (let index = 0; index < batch.length; index++) {
        for (let row = 0; row < rows; row++) ofRow[row] = read[((index >> 2) * rows + row) * 4 + (index & 3)]
        errors.push(sumByBlock(blocks, ofRow, weights))
      }
      readable.unmap()
    }
    for (const buffer of [...bound, readable]) buffer.destroy()
    return errors
  },
)
