"""LIME's maps of the given test images, and the time that it and KernelSHAP take for one.

Arguments: the model, the test images, and the rows as JSON.
"""

import json
import os
import sys
import time

os.environ["TQDM_DISABLE"] = "1"

import numpy as np
import onnxruntime
import pandas as pd
import shap
from lime.lime_image import LimeImageExplainer

model, table, rows = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(model, options)
images = pd.read_csv(table).to_numpy()[rows, 1:] / 255
answers, sys.stdout = sys.stdout, sys.stderr


def log_odds(batch):
    logits = session.run(None, {"image": batch.reshape(-1, 1, 28, 28).astype(np.float32)})[0]
    return logits[:, 1] - logits[:, 0]


def lime_map(image):
    # Each inked pixel is a segment, with as many samples as KernelSHAP takes: LIME's own segments are too coarse for a digit.
    inked = np.flatnonzero(image)
    segments = np.zeros(784, int)
    segments[inked] = 1 + np.arange(len(inked))
    explanation = LimeImageExplainer(random_state=0).explain_instance(
        image.reshape(28, 28),
        lambda batch: log_odds(batch[..., 0])[:, None],
        labels=(0,),
        top_labels=None,
        hide_color=0,
        num_samples=2 * len(inked) + 2048,
        batch_size=512,
        segmentation_fn=lambda _: segments.reshape(28, 28),
    )
    weights = dict(explanation.local_exp[0])
    return [weights[segment] if segment else 0.0 for segment in segments]


def timed(work, count):
    began = time.process_time()
    result = work()
    return result, (time.process_time() - began) / count


kernel = shap.KernelExplainer(log_odds, np.zeros((1, 784)))
_, kernel_seconds = timed(lambda: kernel.shap_values(images[:20], l1_reg=False, silent=True), 20)
maps, lime_seconds = timed(lambda: [lime_map(image) for image in images], len(images))
json.dump({"limeMaps": maps, "limeSeconds": lime_seconds, "kernelSeconds": kernel_seconds}, answers)
