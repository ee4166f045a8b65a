"""CPU seconds of five-fold least squares on every subset, scaled up from a random sample of them: ROWS COLUMNS SUBSETS."""
import json
import sys
import time

import numpy
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from threadpoolctl import threadpool_limits

rows, columns, subsets = map(int, sys.argv[1:])
random = numpy.random.default_rng(0)
x = random.normal(size=(rows, columns))
y = x.sum(axis=1) + random.normal(size=rows)
with threadpool_limits(1):
    began = time.process_time()
    for mask in random.integers(1, 2**columns, subsets):
        cross_val_predict(LinearRegression(), x[:, [bit for bit in range(columns) if mask >> bit & 1]], y, cv=5)
    print(json.dumps({"cpuSeconds": (time.process_time() - began) * 2**columns / subsets}))
