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


def categories(step, columns):
    """The categories that the encoders know for each column."""
    step = getattr(step, "best_estimator_", step)
    if hasattr(step, "categories_"):
        # An encoder of other columns than these, as after a step that adds some, says nothing of them.
        return dict(zip(columns, step.categories_)) if len(step.categories_) == len(columns) else {}
    parts = getattr(step, "steps", getattr(step, "transformers_", []))
    found = [categories(part[1], getattr(part[1], "feature_names_in_", columns)) for part in parts]
    return {name: levels for own in found for name, levels in own.items()}


encoded = {} if names is None else categories(original, names)
# Winnow sends these columns as its file spells them.
texts = {name: own for name, levels in encoded.items() if (own := [one for one in levels if isinstance(one, str)])}


def table(question):
    frame = pd.DataFrame(question["rows"], columns=question["columns"]).fillna(np.nan).infer_objects()
    # An encoder needs the type that it was fitted on, even for nothing but gaps, or for codes such as 007.
    for name in frame.columns.intersection(list(encoded)):
        if name in texts:
            frame[name] = frame[name].astype(object)
        elif encoded[name].dtype.kind in "iuf" or all(type(level) in (int, float) for level in encoded[name]):
            frame[name] = frame[name].map(number_or_text)
    return frame.to_numpy() if names is None else frame


def number_or_text(cell):
    try:
        return float(cell) if isinstance(cell, str) else cell
    except ValueError:
        return cell


def describe(_):
    return {
        "inputs": getattr(original, "n_features_in_", None) if names is None else names.tolist(),
        "classes": None if classes is None else classes.tolist(),
        "categories": texts,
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
