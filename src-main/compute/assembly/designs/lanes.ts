function sumOfLanes(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1)
}

function addTo(at: usize, lanes: v128): void {
  v128.store(at, f64x2.add(v128.load(at), lanes))
}

export { addTo, sumOfLanes }
