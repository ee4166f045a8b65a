"""Exact Shapley effects by scikit-learn's nearest neighbours on every subset: neighbours.py TABLE.json THREADS"""
import json
import sys
import time
from math import comb

import numpy as np
import sklearn
from joblib import Parallel, delayed
from sklearn.neighbors import NearestNeighbors

with open(sys.argv[1]) as file:
    given = json.load(file)
x, y = np.array(given["columns"]).T, np.array(given["target"])
x = (x - x.mean(axis=0)) / x.std(axis=0)
count = x.shape[1]


def value(mask):
    """v(S), and the CPU seconds that it took."""
    began = time.process_time()
    columns = [i for i in range(count) if mask >> i & 1]
    nearest = NearestNeighbors(n_neighbors=1).fit(x[:, columns]).kneighbors(return_distance=False)[:, 0]
    return 1 - np.mean((y - y[nearest]) ** 2) / 2 / y.var(ddof=1), time.process_time() - began


began = time.perf_counter()
results = Parallel(n_jobs=int(sys.argv[2]))(delayed(value)(mask) for mask in range(1, 2**count))
values = [0] + [v for v, _ in results]
effects = [
    sum(
        (values[mask | 1 << i] - values[mask]) / count / comb(count - 1, mask.bit_count())
        for mask in range(2**count)
        if not mask >> i & 1
    )
    for i in range(count)
]
json.dump(
    {
        "version": sklearn.__version__,
        "effects": effects,
        "seconds": time.perf_counter() - began,
        "cpuSeconds": sum(seconds for _, seconds in results),
    },
    sys.stdout,
)
