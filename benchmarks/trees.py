"""Trees and rules beside Weka's and scikit-learn's, on numeric tables and on mixed ones with missing values."""

from collections.abc import Iterator

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import saracura
from benchmarks.harness import Case, Weka, scikit_folds, table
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
    yield from (folds(name, mixed(rows // 2), "mixed", "2x") for name in ("OneR", "DecisionStump"))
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
    if name == "J48":
        peers["scikit-learn"] = scikit_folds(DecisionTreeClassifier(min_samples_leaf=2), data)
    title = f"{name}, 10 folds, {kind} {len(data):,} x {len(data.inputs):,}"
    return Case(title, lambda: saracura.cross_validate(scheme, data).scored.summary["incorrect"], peers, goal)


def grid() -> Case:
    data = table(150, numeric=2, classes=3)
    points = np.stack(np.meshgrid(*[np.linspace(-4, 4, GRID)] * 2), axis=-1).reshape(-1, 2)
    rows = Dataset.build(data.attributes, [*points.T, np.zeros(len(points))])
    ours, theirs = Classifier.parse("J48").fit(data), DecisionTreeClassifier(min_samples_leaf=2).fit(*data.to_numpy())
    peers = {"scikit-learn": lambda: len(theirs.predict_proba(points))}
    return Case(f"J48, predict a {GRID} x {GRID} grid", lambda: len(ours.scores(rows)), peers, "5 ms")
