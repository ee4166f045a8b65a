"""Times pandas.read_csv on the given file."""

import json
import sys
import time

import pandas

began, used = time.perf_counter(), time.process_time()
frame = pandas.read_csv(sys.argv[1])
seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - used
print(json.dumps({"seconds": seconds, "cpuSeconds": cpu_seconds, "mean": frame["y"].mean()}))
