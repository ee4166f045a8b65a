"""Checks exported models and runs them in onnxruntime: onnx-export.py JOB.json"""
import json
import sys

import numpy as np
import onnx
import onnxruntime

with open(sys.argv[1]) as file:
    job = json.load(file)
differences = []
for model in job["models"]:
    onnx.checker.check_model(model["path"], full_check=True)
    session = onnxruntime.InferenceSession(model["path"])
    feed = {
        given.name: np.array(
            job["cells"][job["names"].index(given.name)],
            dtype=object if given.type == "tensor(string)" else float,
        ).reshape(-1, 1)
        for given in session.get_inputs()
    }
    differences.append(np.abs(session.run(None, feed)[0].ravel() - model["expected"]).max())
json.dump({"version": onnxruntime.__version__, "differences": differences}, sys.stdout)
