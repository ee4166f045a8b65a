"""Fits a model for a CXPlain study, and saves it for Winnow to wrap.

    text TABLE OUT.pkl       TF-IDF and logistic regression, on a table of `label` and `text`
    images FOLDER OUT.onnx   a small CNN, on a folder of images for each class
"""

import json
import sys
from pathlib import Path

import numpy as np

kind, source, out = sys.argv[1:]
answers, sys.stdout = sys.stdout, sys.stderr


def text():
    import joblib
    import pandas as pd
    from sklearn.compose import make_column_transformer
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    table = pd.read_csv(source, keep_default_na=False)
    model = make_pipeline(make_column_transformer((TfidfVectorizer(), "text")), LogisticRegression(C=10))
    joblib.dump(model.fit(table[["text"]], table["label"]), out)
    return model.score(table[["text"]], table["label"])


def images():
    import torch
    from PIL import Image
    from torch import nn

    files = sorted(Path(source).glob("*/*"))
    classes = sorted({file.parent.name for file in files})
    x = torch.from_numpy(np.stack([np.asarray(Image.open(file).convert("RGB")) for file in files])).permute(0, 3, 1, 2) / 255
    y = torch.tensor([classes.index(file.parent.name) for file in files])
    torch.manual_seed(0)
    shrink = nn.AvgPool2d(8)
    body = nn.Sequential(
        nn.Conv2d(3, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 8, 3, padding=1), nn.ReLU(),
        nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(8, len(classes)),
    )
    small = shrink(x)
    optimiser = torch.optim.Adam(body.parameters(), 1e-2)
    for _ in range(10):
        for batch in torch.randperm(len(y)).split(16):
            optimiser.zero_grad()
            nn.functional.cross_entropy(body(small[batch]), y[batch], label_smoothing=0.02).backward()
            optimiser.step()
    names = {"input_names": ["image"], "output_names": ["logits"]}
    batched = {"image": {0: "N"}, "logits": {0: "N"}}
    torch.onnx.export(nn.Sequential(shrink, body).eval(), x[:1], out, dynamic_axes=batched, dynamo=False, **names)
    return (body(small).argmax(1) == y).float().mean().item()


json.dump({"accuracy": {"text": text, "images": images}[kind]()}, answers)
