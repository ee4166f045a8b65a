"""The deletion test, apart from the code that it scores.

Argument: a JSON file of `model`, `table` (the rows to score), `training`, `target`, `rankings` (by method, a number
for each feature of each row), `kernel` (whether to run KernelSHAP) and, for texts, `words` and `between`.
"""

import json
import sys
import time
from collections import defaultdict

import numpy as np
import pandas as pd

job = json.load(open(sys.argv[1]))
answers, sys.stdout = sys.stdout, sys.stderr
MOST_DELETED, SCORING_ROWS, KERNEL_ROWS = 3, 100, 20
rows, training = (pd.read_csv(job[name], keep_default_na=False).drop(columns=job["target"]) for name in ("table", "training"))


def log_odds(probabilities):
    clipped = np.clip(probabilities[:, 1].astype(float), 1e-7, 1 - 1e-7)
    return np.log(clipped / (1 - clipped))


def table_games():
    """For each row: its features' names, and the mean output with some of them taken from other rows."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(job["model"], options)
    inputs, output = session.get_inputs(), session.get_outputs()[-1]

    def predict(columns):
        if len(inputs) == 1:
            feed = {inputs[0].name: np.stack(columns, 1).astype(np.float32)}
        else:
            feed = {i.name: c.astype(object if "string" in i.type else np.float32)[:, None] for i, c in zip(inputs, columns)}
        (values,) = session.run([output.name], feed)
        return log_odds(np.array([list(row.values()) for row in values])) if job["classes"] else values[:, 0]

    def game(row):
        def value(kept, others):
            cells = [np.where(kept[:, [i]], cell, others[name].to_numpy()).ravel() for i, (name, cell) in enumerate(row.items())]
            return predict(cells).reshape(len(kept), -1).mean(1)

        return list(rows.columns), value

    return [game(row) for row in rows.to_dict("records")]


def text_games():
    import joblib

    model = joblib.load(job["model"])

    def game(words, between):
        def value(kept, _):
            texts = [between[0] + "".join(w * int(k) + b for w, k, b in zip(words, mask, between[1:])) for mask in kept]
            return log_odds(model.predict_proba(pd.DataFrame({"text": texts})))

        return [word.lower() for word in words], value

    return [game(*parts) for parts in zip(job["words"], job["between"])]


games = text_games() if job.get("words") else table_games()
others = training.sample(SCORING_ROWS + KERNEL_ROWS, random_state=0)
scoring, background = others[:SCORING_ROWS], others[SCORING_ROWS:]
wholes = [value(np.ones((1, len(names)), bool), scoring[:1])[0] for names, value in games]


def fall(game, whole, ranking):
    """The mean over deleting the first one, two and three features. A number may move either way."""
    places = np.argsort(np.argsort(-np.array(ranking), kind="stable"))
    falls = whole - game[1](np.array([places > last for last in range(MOST_DELETED)]), scoring)
    return float((falls * np.sign(whole) if job["classes"] else np.abs(falls)).mean())


def kernel_shap(names, value):
    explainer = shap.KernelExplainer(lambda kept: value(kept > 0, background), np.zeros((1, len(names))))
    return explainer.shap_values(np.ones(len(names)), l1_reg=False, silent=True)


rankings, kernel_seconds = job["rankings"], None
if job["kernel"]:
    import shap

    np.random.seed(0)
    began = time.process_time()
    values = [kernel_shap(*game) for game in games]
    kernel_seconds = (time.process_time() - began) / len(games)
    # By signed value: towards the predicted class, or away from the usual number.
    rankings["KernelSHAP"] = [own * np.sign(whole if job["classes"] else own.sum()) for own, whole in zip(values, wholes)]
    sizes = defaultdict(list)
    for (names, _), own in zip(games, values):
        for name, one in zip(names, own):
            sizes[name].append(abs(one))
    rankings["A fixed ranking"] = [[np.mean(sizes[name]) for name in names] for names, _ in games]

falls = {method: [fall(*one) for one in zip(games, wholes, ranked)] for method, ranked in rankings.items()}
json.dump({"falls": falls, "kernelSeconds": kernel_seconds}, answers)
