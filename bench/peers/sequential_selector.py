"""Backward SequentialFeatureSelector with LightGBM, down to one column: FILE TARGET SIZE CORES."""
import json
import resource
import sys
import time

import pandas
from joblib.externals.loky import get_reusable_executor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import KFold

file, target, size, cores = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
table = pandas.read_csv(file, na_values="?")
sealed, y = table.pop("sealed") == 1, table.pop(target)
has_classes = not pandas.api.types.is_numeric_dtype(y)
# The selector hands its estimator a plain array, so categories go in as codes.
for name in table.select_dtypes(exclude="number"):
    table[name] = table[name].astype("category").cat.codes
model = (LGBMClassifier if has_classes else LGBMRegressor)(n_jobs=1, verbose=-1)
removed = []


class RecordingSelector(SequentialFeatureSelector):
    def _get_best_new_feature_score(self, *given, **named):
        column, score = super()._get_best_new_feature_score(*given, **named)
        removed.append(table.columns[column])
        return column, score


def cpu_seconds():
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(part.ru_utime + part.ru_stime for part in used)


began, used = time.perf_counter(), cpu_seconds()
RecordingSelector(
    model,
    n_features_to_select=1,
    direction="backward",
    scoring="neg_brier_score" if has_classes else "r2",
    cv=KFold(5, shuffle=True, random_state=0),
    n_jobs=cores,
).fit(table[~sealed], pandas.factorize(y[~sealed])[0] if has_classes else y[~sealed])
seconds = time.perf_counter() - began
get_reusable_executor().shutdown()
used = cpu_seconds() - used

kept = [name for name in table.columns if name not in removed[: table.shape[1] - size]]
score = model.fit(table.loc[~sealed, kept], y[~sealed]).score(table.loc[sealed, kept], y[sealed])
print(json.dumps({"seconds": seconds, "cpuSeconds": used, "kept": kept, "score": score}))
