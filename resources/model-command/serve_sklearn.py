"""Serves a pickled scikit-learn model or pipeline to Winnow.

    winnow predict data.csv --command "python serve_sklearn.py model.pkl"

Each line on standard input is one question in JSON, and gets one line of JSON back.
A pickle can run any code, so load only one that you trust.
"""

import json
import sys

import joblib
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

# Whatever the model prints must not be taken for an answer.
answers, sys.stdout = sys.stdout, sys.stderr
sys.stdin.reconfigure(encoding="utf-8")

original = model = joblib.load(sys.argv[1])
names = getattr(original, "feature_names_in_", None)
classes = getattr(original, "classes_", None)
has_margins = classes is not None and not hasattr(original, "predict_proba")


def table(question):
    frame = pd.DataFrame(question["rows"], columns=question["columns"]).fillna(np.nan).infer_objects()
    return frame.to_numpy() if names is None else frame


def categories(step, columns):
    """The texts that the encoders know for each column, which Winnow then sends as its file spells them."""
    if hasattr(step, "categories_"):
        # An encoder of other columns than these, as after a step that adds some, says nothing of them.
        texts = [[level for level in levels if isinstance(level, str)] for levels in step.categories_]
        return {name: own for name, own in zip(columns, texts) if own and len(texts) == len(columns)}
    parts = getattr(step, "steps", getattr(step, "transformers_", []))
    found = [categories(part[1], getattr(part[1], "feature_names_in_", columns)) for part in parts]
    return {name: texts for own in found for name, texts in own.items()}


def describe(_):
    return {
        "inputs": getattr(original, "n_features_in_", None) if names is None else names.tolist(),
        "classes": None if classes is None else classes.tolist(),
        "categories": {} if names is None else categories(original, names),
        "output": "value" if classes is None else "margins" if has_margins else "probabilities",
        "fit": True,
    }


def predict(question):
    if classes is None:
        return {"predictions": model.predict(table(question)).tolist()}
    if has_margins:
        return {"predictions": model.decision_function(table(question)).tolist()}
    # A refitted model may have met only some of the classes.
    known = pd.DataFrame(model.predict_proba(table(question)), columns=model.classes_)
    return {"predictions": known.reindex(columns=classes, fill_value=0).to_numpy().tolist()}


def fit(question):
    global model
    model = clone(original)
    model.set_params(**{key: question["seed"] for key in model.get_params() if key.endswith("random_state")})
    step = f"{model.steps[-1][0]}__" if isinstance(model, Pipeline) else ""
    weights = {f"{step}sample_weight": question["weights"]} if question["weights"] else {}
    model.fit(table(question), question["target"] if classes is None else classes[question["target"]], **weights)
    return {}


for line in sys.stdin:
    question = json.loads(line)
    answer = {"describe": describe, "predict": predict, "fit": fit}[question["call"]](question)
    print(json.dumps(answer), file=answers, flush=True)
