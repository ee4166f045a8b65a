"""shap's ExactExplainer on an ONNX classifier in onnxruntime. Prints the values and the time of a warm run."""

import json
import sys
import time

import numpy as np
import onnx
import onnxruntime
import shap

path, table, rows, background, threads = sys.argv[1], sys.argv[2], *map(int, sys.argv[3:])
cells = np.loadtxt(table, delimiter=",", skiprows=1)[:, :-1]

# Reading the tensor that feeds ZipMap spares the peer a dictionary for every row.
model = onnx.load(path)
zip_map = next(node for node in model.graph.node if node.op_type == "ZipMap")
model.graph.node.remove(zip_map)
del model.graph.output[:]
model.graph.output.append(onnx.ValueInfoProto(name=zip_map.input[0]))
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = threads
options.add_session_config_entry("session.intra_op.allow_spinning", "0")
session = onnxruntime.InferenceSession(model.SerializeToString(), options)


def predict(batch):
    return session.run(None, {session.get_inputs()[0].name: batch.astype(np.float32)})[0][:, 1]


explainer = shap.ExactExplainer(predict, shap.maskers.Independent(cells[-background:], max_samples=background))
explainer(cells[:2], silent=True)
began, used = time.perf_counter(), time.process_time()
values = explainer(cells[:rows], silent=True).values
print(json.dumps({
    "seconds": time.perf_counter() - began, "cpuSeconds": time.process_time() - used,
    "values": values.tolist(), "version": shap.__version__,
}))
