"""The analyst's pick and abess on one round of a league table, on one thread: FILE TARGET."""
import json
import math
import sys
import time
import warnings

import numpy
import pandas
from abess import linear as abess
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.linear_model import LassoCV, LogisticRegressionCV
from sklearn.model_selection import KFold, StratifiedKFold
from threadpoolctl import threadpool_limits

warnings.simplefilter("ignore")
# Threads that wait for work would count against the peers.
threadpool_limits(1)

table = pandas.read_csv(sys.argv[1])
sealed, y = (table.pop("sealed") == 1).to_numpy(), table.pop(sys.argv[2])
has_classes = not pandas.api.types.is_numeric_dtype(y)
y = pandas.factorize(y)[0] if has_classes else y.to_numpy(float)
truth = numpy.eye(y.max() + 1)[y] if has_classes else y[:, None]
working = numpy.flatnonzero(~sealed)
for name in table.select_dtypes(exclude="number"):
    table[name] = table[name].astype("category")
folds = list((StratifiedKFold if has_classes else KFold)(5, shuffle=True, random_state=0).split(working, y[working]))


def predict(model, x):
    return model.predict_proba(x) if has_classes else model.predict(x)[:, None]


def squared_error(predictions, rows):
    return ((predictions - truth[rows]) ** 2).sum(axis=1).mean()


def design():
    """Standardised, one-hot and median-filled, with the table's column for each of its own."""
    parts = [
        pandas.get_dummies(own, dtype=float) if own.dtype == "category" else own.fillna(own[~sealed].median())
        for _, own in table.items()
    ]
    owners = numpy.repeat(range(len(parts)), [part.shape[1] if part.ndim == 2 else 1 for part in parts])
    x = numpy.column_stack(parts).astype(float)
    spread = x[working].std(axis=0)
    varies = spread > 0
    return (x - x[working].mean(axis=0))[:, varies] / spread[varies], owners[varies]


def count_used(coefficients, owners):
    return len(set(owners[(numpy.atleast_2d(coefficients) != 0).any(axis=0)]))


def brier_gain(model, x, classes):
    return -((model.predict_proba(x) - numpy.eye(truth.shape[1])[classes]) ** 2).sum(axis=1).mean()


def lasso():
    x, owners = design()
    if has_classes:
        model = LogisticRegressionCV(
            Cs=numpy.logspace(-3, 1, 25),
            l1_ratios=[1],
            # At liblinear's own tolerance. scikit-learn's is far slower on columns that repeat each other.
            **({"solver": "liblinear", "tol": 0.01} if truth.shape[1] == 2 else {"solver": "saga"}),
            cv=folds,
            scoring=brier_gain,
            use_legacy_attributes=False,
            random_state=0,
        ).fit(x[working], y[working])
        error = -model.scores_.mean(axis=0).max()
    else:
        model = LassoCV(alphas=25, eps=1e-4, max_iter=5000, cv=folds).fit(x[working], y[working])
        error = model.mse_path_.mean(axis=1).min()
    return error, predict(model, x[sealed]), count_used(model.coef_, owners)


def eliminate(rows):
    """Yields a fit and its columns for each size, dropping those with the least gain."""
    kept = table.columns
    while len(kept) > 0:
        model = (LGBMClassifier if has_classes else LGBMRegressor)(
            n_estimators=120, num_leaves=10, learning_rate=0.06, importance_type="gain", n_jobs=1, verbose=-1
        ).fit(table.iloc[rows][kept], y[rows])
        yield model, kept
        going = len(kept) // 2 if len(kept) > 60 else math.ceil(0.15 * len(kept))
        kept = kept[numpy.sort(numpy.argsort(model.feature_importances_, kind="stable")[going:])]


def elimination():
    errors = numpy.mean(
        [
            [
                squared_error(predict(model, table.iloc[working[test]][kept]), working[test])
                for model, kept in eliminate(working[train])
            ]
            for train, test in folds
        ],
        axis=0,
    )
    model, kept = next(fit for step, fit in enumerate(eliminate(working)) if step == errors.argmin())
    return errors.min(), predict(model, table.loc[sealed, kept]), len(kept)


def pick():
    return min(lasso(), elimination(), key=lambda result: result[0])[1:]


def best_subset():
    x, owners = design()
    kind = {1: abess.LinearRegression, 2: abess.LogisticRegression}.get(truth.shape[1], abess.MultinomialRegression)
    model = kind(cv=5, path_type="gs", thread=1).fit(x[working], truth[working] if truth.shape[1] > 2 else y[working])
    scores = x[sealed] @ model.coef_ + model.intercept_
    if truth.shape[1] == 2:
        scores = numpy.column_stack([numpy.zeros(len(scores)), scores])
    if has_classes:
        scores = numpy.exp(scores - scores.max(axis=1, keepdims=True))
        scores /= scores.sum(axis=1, keepdims=True)
    return scores.reshape(len(scores), -1), count_used(model.coef_.T, owners)


def measure(method):
    began = time.process_time()
    predictions, columns = method()
    seconds = time.process_time() - began
    score = 1 - squared_error(predictions, sealed) / squared_error(truth[sealed].mean(axis=0), sealed)
    return {"score": score, "columns": columns, "cpuSeconds": seconds}


print(json.dumps({"pick": measure(pick), "abess": measure(best_subset)}))
