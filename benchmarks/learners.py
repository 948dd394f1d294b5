"""One fit of some learners beside scikit-learn's, the wrappers beside Weka's, and files."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

import saracura
from benchmarks.harness import SCRATCH, Case, Weka, table
from saracura.classifiers.shared.encoding import Scaling, encode
from saracura.data import Dataset
from saracura.schemes import Classifier

WRAPPERS = (
    "Bagging -W J48",
    "AdaBoostM1",
    "AdaBoostM1 -W J48",
    "FilteredClassifier",
    "Vote -B J48 -B OneR",
    'CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -W J48',
    'CVParameterSelection -P "M 2 10 2" -X 3 -W J48',
)


def cases(large: bool) -> Iterator[Case]:
    rows = 25_000 if large else 2_500
    labels, numbers = table(rows), table(rows, classes=0)
    forest = {"max_features": 5, "n_jobs": -1}
    network = MLPClassifier((11,), "tanh", solver="sgd", learning_rate_init=0.3, momentum=0.2, max_iter=50)
    yield fit("Logistic", table(rows, classes=5), LogisticRegression(C=5e7, tol=1e-8, max_iter=1000), "standardize")
    yield fit("Perceptron", labels, Perceptron(max_iter=100, tol=None), "standardize")
    yield fit("MultilayerPerceptron -N 50", labels, network.set_params(n_iter_no_change=50), "normalize")
    yield fit("RandomForest", labels, RandomForestClassifier(criterion="entropy", **forest), goal="2x")
    yield fit("RandomForest -I 20", numbers, RandomForestRegressor(20, **forest), goal="2x")
    yield fit("REPTree -P", numbers, DecisionTreeRegressor(min_samples_leaf=2), goal="2x")
    yield fit("SMOreg", table(rows // 10, classes=0), SVR(kernel="linear", epsilon=0.001), "normalize")
    yield from (wrapper(text, table(rows // 5)) for text in WRAPPERS)
    yield from files(labels)


def fit(text: str, data: Dataset, estimator: Any, scaling: Scaling = "none", goal: str = "within 1.2x") -> Case:
    """The library gets its matrix ready-made, whereas our time includes making it."""
    scheme, x, y = Classifier.parse(text), np.ascontiguousarray(encode(data, scaling)[1]), data.target
    y = y if data.class_attribute.is_nominal else (y - y.min()) / np.ptp(y)

    def ours() -> None:
        scheme.fit(data)

    def bare() -> None:
        with warnings.catch_warnings(action="ignore"):
            estimator.fit(x, y)

    name = f"{text}, one fit, {len(data):,} x {len(data.inputs)}, {data.class_attribute.kind} class"
    return Case(name, ours, {"scikit-learn": bare}, goal=goal)


def wrapper(text: str, data: Dataset) -> Case:
    in_weka = text.replace("J48", "weka.classifiers.trees.J48").replace("OneR", "weka.classifiers.rules.OneR")
    weka = Weka("classify", data, [f"weka.classifiers.meta.{in_weka}"])
    name = f"{text}, 10 folds, {len(data):,} x {len(data.inputs)}"
    return Case(name, lambda: saracura.cross_validate(text, data).figures()["incorrect"], {"Weka": weka}, goal="2x")


def files(data: Dataset) -> Iterator[Case]:
    model, path = saracura.train("RandomForest", data), Path(SCRATCH.name, "forest.model")
    saracura.save_model(model, path)
    yield Case(f"Save a forest of {len(data):,} rows", lambda: saracura.save_model(model, path))
    yield Case("Load that forest", lambda: saracura.load_model(path) and None)
