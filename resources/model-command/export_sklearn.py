"""Exports a fitted scikit-learn model or pipeline to ONNX, in a form that Winnow runs. It needs skl2onnx.

Numbers go in as float32, since ONNX Runtime has no float64 form of imputers and tree regressors.
XGBoost and LightGBM models are saved in their own formats, which Winnow reads.
"""

import copy
import importlib.util
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

AS_COMMAND = "wrap the model as a command instead, with serve_sklearn.py"


def export(model, X, path):
    """`X` is the data frame or array that the model was trained on."""
    model = getattr(model, "best_estimator_", model)
    native = {"xgboost": ".ubj", "lightgbm": ".txt"}.get(type(model).__module__.split(".")[0])
    if native:
        path = Path(path).with_suffix(native)
        getattr(model, "booster_", model).save_model(str(path))
    else:
        Path(path).write_bytes(as_onnx(model, X).SerializeToString())
    print(f"Give {path} to Winnow.")


def as_onnx(model, X):
    import skl2onnx
    from skl2onnx.common.data_types import FloatTensorType, StringTensorType
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC

    exported = copy.deepcopy(model)
    steps = [exported]
    for step in steps:
        steps += [inner[1] for inner in getattr(step, "steps", getattr(step, "transformers_", []))]
        if getattr(step, "add_indicator", False):
            raise ValueError(f"skl2onnx leaves out an imputer's add_indicator: {AS_COMMAND}.")
        # ONNX has no gap among texts, so an empty text stands for one.
        if any(isinstance(value, str) for value in getattr(step, "statistics_", [])):
            step.missing_values = step.missing_values if isinstance(step.missing_values, str) else ""

    names = list(getattr(model, "feature_names_in_", []))
    X = X[names] if names else X
    words = list(X.select_dtypes(exclude=["number", "bool"])) if names else []
    by_column = words or (names and any(hasattr(step, "transformers_") for step in steps))
    if by_column:
        inputs = [(name, (StringTensorType if name in words else FloatTensorType)([None, 1])) for name in names]
    else:
        inputs = [("X", FloatTensorType([None, X.shape[1]]))]
    # Scaling in float32 would move rows across a tree's thresholds.
    # Without an option of its own, a LinearSVC is handed its pipeline's, and refuses them.
    options = {StandardScaler: {"div": "div_cast"}, LinearSVC: {"nocl": False}}
    try:
        result = skl2onnx.to_onnx(exported, initial_types=inputs, options=options)
    except Exception as error:
        raise ValueError(f"skl2onnx cannot export this model: {AS_COMMAND}.") from error
    if names and not by_column:
        result.metadata_props.add(key="feature_names", value=json.dumps(names))
    restore_means(result, [step.mean_ for step in steps if isinstance(step, StandardScaler) and step.with_mean])
    route_gaps(result, model.steps[-1][1] if hasattr(model, "steps") else model)

    if importlib.util.find_spec("onnxruntime"):
        check(result, model, X[:1000], by_column)
    else:
        warnings.warn("Without onnxruntime, the export was not compared with the model.")
    return result


def restore_means(result, means):
    """skl2onnx rounds a scaler's means to float32, even where it subtracts them in float64."""
    from onnx.numpy_helper import from_array, to_array

    exact = {mean.astype(np.float32).astype(np.float64).tobytes(): mean for mean in means}
    for constant in result.graph.initializer:
        mean = exact.get(to_array(constant).tobytes())
        if mean is not None and constant.data_type == constant.DOUBLE:
            constant.CopyFrom(from_array(mean, constant.name))


def route_gaps(result, estimator):
    """skl2onnx sends every gap to the right, where a tree or a forest has learnt a side for each split."""
    trees = getattr(estimator, "estimators_", [estimator])
    nodes = [node for node in result.graph.node if node.op_type.startswith("TreeEnsemble")]
    if len(nodes) != 1 or not all(hasattr(tree, "tree_") for tree in trees):
        return
    lists = {attribute.name: attribute.ints for attribute in nodes[0].attribute}
    sides = [tree.tree_.missing_go_to_left for tree in trees]
    places = zip(lists["nodes_treeids"], lists["nodes_nodeids"])
    lists["nodes_missing_value_tracks_true"][:] = [int(sides[tree][node]) for tree, node in places]


def check(result, model, X, by_column):
    import onnxruntime

    session = onnxruntime.InferenceSession(result.SerializeToString())
    feed = {}
    for place, given in enumerate(session.get_inputs()):
        cells = pd.DataFrame(X).iloc[:, [place] if by_column else slice(None)]
        if given.type == "tensor(string)":
            feed[given.name] = cells.astype(object).fillna(gap_text(result, given.name)).map(str).to_numpy(object)
        else:
            feed[given.name] = cells.to_numpy(np.float32)
    found = pd.DataFrame(session.run(None, feed)[-1]).to_numpy()
    method = next(name for name in ["predict_proba", "decision_function", "predict"] if hasattr(model, name))
    wanted = getattr(model, method)(X).reshape(len(found), -1)
    if method == "decision_function" and wanted.shape[1] == 1:
        found, wanted = abs(found[:, :1]), abs(wanted)
    # A row that lies on a tree's threshold may change sides in float32.
    wrong = (~np.isclose(found, wanted, rtol=1e-4, atol=1e-3 * wanted.std() + 1e-6)).any(axis=1)
    differs = f"The export differs from the model on {wrong.sum()} of {len(wrong)} rows"
    if wrong.mean() > 0.01:
        raise ValueError(f"{differs}: {AS_COMMAND}.")
    if wrong.any():
        warnings.warn(f"{differs}. If that matters, {AS_COMMAND}.")


def gap_text(result, name):
    """An encoder that met gaps knows them as "nan"; an imputer takes an empty text."""
    reached = {name}
    for node in result.graph.node:
        if reached.intersection(node.input):
            texts = [text for attribute in node.attribute for text in attribute.strings]
            if texts:
                return "nan" if b"nan" in texts else ""
            reached.update(node.output)
    return ""
