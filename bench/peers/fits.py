"""Cross-validated fits by LightGBM and scikit-learn on one thread: fits.py JOB.json"""
import json
import sys
import time

import lightgbm
import numpy as np
import sklearn
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

with open(sys.argv[1]) as file:
    job = json.load(file)
x, y = np.array(job["columns"], dtype=float).T, np.array(job["target"])
classifies = job["classifies"]


def boosted(columns, train, test):
    settings = {
        "objective": "binary" if classifies else "regression",
        "learning_rate": 0.1,
        "max_depth": 5,
        "num_leaves": 32,
        "min_data_in_leaf": 20,
        "lambda_l2": 1,
        "max_bin": 255,
        "num_threads": 1,
        "force_row_wise": True,
        "verbose": -1,
    }
    categories = [place for place, column in enumerate(columns) if column in job["categories"]]
    table = lightgbm.Dataset(x[np.ix_(train, columns)], y[train], categorical_feature=categories)
    return lightgbm.train(settings, table, 100).predict(x[np.ix_(test, columns)], num_threads=1)


def forest(columns, train, test):
    """Categories are given as their codes, which is faster than one-hot columns."""
    kind = RandomForestClassifier if classifies else RandomForestRegressor
    model = kind(100, random_state=0).fit(x[np.ix_(train, columns)], y[train])
    rows = x[np.ix_(test, columns)]
    return model.predict_proba(rows)[:, 1] if classifies else model.predict(rows)


fit = {"boosted": boosted, "forest": forest}[job["learner"]]
folds = [(np.array(fold["train"]), np.array(fold["test"])) for fold in job["folds"]]
seconds = []
for _ in range(job["repeats"]):
    began, values = time.process_time(), []
    for columns in job["subsets"]:
        predictions = np.empty(len(y))
        for train, test in folds:
            predictions[test] = fit(columns, train, test)
        values.append(1 - np.mean((y - predictions) ** 2) / y.var())
    seconds.append(time.process_time() - began)

name = f"LightGBM {lightgbm.__version__}" if fit is boosted else f"scikit-learn {sklearn.__version__}"
json.dump({"name": name, "seconds": min(seconds), "values": values}, sys.stdout)
