"""Trees and rules beside Weka's and scikit-learn's, on numeric tables and on mixed ones with missing values."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import saracura
from benchmarks.harness import Case, Weka, scikit_folds, table
from benchmarks.shapes import sparse
from saracura.data import Dataset
from saracura.schemes import Classifier
from saracura_data import SAMPLES

GRID = 600


def cases(large: bool) -> Iterator[Case]:
    rows = 50_000 if large else 2_000
    yeast = saracura.read(SAMPLES["yeast-cell-cycle"].path)
    yield folds("J48", yeast, "yeast", "2x")
    # On the large tables of numbers Weka takes minutes, and scikit-learn is the one to beat.
    yield folds("J48", table(rows), "numeric", "10x" if large else "2x", with_weka=not large)
    yield folds("J48", mixed(rows), "mixed", "4x" if large else "2x", with_weka=not large)
    yield folds("J48", table(rows // 5, classes=50), "50 classes", "2x", with_weka=not large)
    yield folds("J48", table(200, numeric=rows // 10), "wide", "2x", with_weka=not large)
    yield folds("J48", table(rows, numeric=0, nominal=20), "nominal", "2x")
    yield from (folds(name, mixed(rows // 2), "mixed", "2x") for name in ("ZeroR", "OneR", "DecisionStump"))
    yield folds("J48", sparse(rows // 5), "sparse", "2x", with_weka=False)
    # Weka 3.9.7 has neither of these two.
    yield folds("Id3", table(rows, numeric=0, nominal=20), "nominal", "2x", with_weka=False)
    yield folds("Prism", table(rows // 10, numeric=0, nominal=20), "nominal", "", with_weka=False)
    yield new_rows("J48", table(rows), DecisionTreeClassifier(min_samples_leaf=2), 20 * rows)
    yield new_rows("J48", mixed(rows), DecisionTreeClassifier(min_samples_leaf=2), 20 * rows)
    yield new_rows("RandomForest", table(rows // 10), RandomForestClassifier(criterion="entropy", n_jobs=-1), 2 * rows)
    yield new_rows("PART", mixed(rows // 10), None, 2 * rows)
    rows = min(rows, 4_000)
    yield folds("PART", yeast, "yeast", "10x")
    yield folds("PART", table(rows), "numeric", "10x")
    yield folds("PART", mixed(rows), "mixed", "10x")
    yield grid()


def mixed(rows: int) -> Dataset:
    return table(rows, numeric=12, nominal=8, classes=3, missing=0.05)


def folds(name: str, data: Dataset, kind: str, goal: str, with_weka: bool = True) -> Case:
    scheme = Classifier.parse(name)
    peers = {"Weka": Weka("classify", data, [f"weka.classifiers.{scheme.group}.{name}"])} if with_weka else {}
    if name in ("J48", "Id3"):
        peers["scikit-learn"] = scikit_folds(DecisionTreeClassifier(min_samples_leaf=2 if name == "J48" else 1), data)
    title = f"{name}, 10 folds, {kind} {len(data):,} x {len(data.inputs):,}"
    return Case(title, lambda: saracura.cross_validate(scheme, data).scored.summary["incorrect"], peers, goal)


def new_rows(name: str, data: Dataset, estimator: Any, count: int) -> Case:
    """Ours are matched to the training table by name, whereas the library gets its matrix ready-made."""
    model, rows = saracura.train(name, data), data.take(np.arange(count) % len(data))
    peers = {}
    if estimator is not None:
        x, fitted = np.ascontiguousarray(rows.to_numpy()[0]), estimator.fit(*data.to_numpy())
        peers["scikit-learn"] = lambda: len(fitted.predict_proba(x))
    kind = "mixed" if any(data.attributes[j].is_nominal for j in data.inputs) else "numeric"
    title = f"{name}, predict new rows, {kind} {count:,} x {len(data.inputs)}"
    return Case(title, lambda: len(model.predict(rows).scores), peers)


def grid() -> Case:
    data = table(150, numeric=2, classes=3)
    points = np.stack(np.meshgrid(*[np.linspace(-4, 4, GRID)] * 2), axis=-1).reshape(-1, 2)
    rows = Dataset.build(data.attributes, [*points.T, np.zeros(len(points))])
    ours, theirs = Classifier.parse("J48").fit(data), DecisionTreeClassifier(min_samples_leaf=2).fit(*data.to_numpy())
    peers = {"scikit-learn": lambda: len(theirs.predict_proba(points))}
    return Case(f"J48, predict a {GRID} x {GRID} grid", lambda: len(ours.scores(rows)), peers, "5 ms")
