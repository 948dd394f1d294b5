"""NaiveBayes, IBk, SMO and LinearRegression beside Weka and scikit-learn."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from benchmarks.harness import Case, Weka, scikit_folds, table
from saracura.classifiers.shared.encoding import encode
from saracura.data import Dataset
from saracura.evaluation.classify import cross_validate
from saracura.schemes import Classifier

# On large tables SMO goes to the optimum, which Weka only nears, so a few borderline rows differ.
SMO_TOLERANCE = 0.02


def cases(large: bool) -> Iterator[Case]:
    yield folds("NaiveBayes", table(1_000_000 if large else 10_000), GaussianNB(), "2x")
    yield from neighbours(50_000 if large else 2_000, with_weka=not large)
    yield from machines(8_000 if large else 1_000, with_weka=not large)
    if large:
        yield fit("SMO -K RBFKernel", table(25_000), SVC(gamma=0.01, cache_size=1000), "2x", with_weka=False)
    yield fit("LinearRegression", table(1_000_000 if large else 10_000, classes=0), LinearRegression(), "2x")
    yield from predictions(10 if large else 1)


def predictions(scale: int) -> Iterator[Case]:
    yield predict("NaiveBayes", table(100_000 * scale), 10_000, GaussianNB())
    yield predict("IBk", table(5_000 * scale), 2_500 * scale, KNeighborsClassifier(1, algorithm="brute"))
    yield predict("SMO", table(10_000 * scale), 1_000, SVC(kernel="linear"))
    yield predict("SMO -K RBFKernel", table(2_000 * scale), 1_000, SVC(gamma=0.01))
    yield predict("LinearRegression", table(100_000 * scale, classes=0), 10_000, LinearRegression())


def neighbours(rows: int, with_weka: bool) -> Iterator[Case]:
    """On the large tables Weka takes many minutes."""
    brute, tree = KNeighborsClassifier(1, algorithm="brute"), KNeighborsClassifier(1, algorithm="kd_tree")
    yield folds("IBk", table(rows), brute, "2x", with_weka)
    yield folds("IBk -K 10", table(rows), KNeighborsClassifier(10, algorithm="brute"), "2x", with_weka)
    yield folds("IBk", table(rows, numeric=3), tree, "", with_weka)
    yield folds("IBk", table(rows, numeric=12, nominal=8, missing=0.05), brute, "2x", with_weka, ", mixed, with gaps")
    yield folds("IBk", table(rows, numeric=0, nominal=4), brute, "", with_weka, ", nominal, many ties")
    yield folds("IBk", table(rows // 25, numeric=4_000), brute, "2x", with_weka)


def machines(rows: int, with_weka: bool) -> Iterator[Case]:
    """On the large table, Weka is timed only where it can beat SVC: with the linear kernel and a small C."""
    data = table(rows)
    for scheme, peer, in_weka in (
        ("SMO", SVC(kernel="linear"), True),
        ("SMO -K RBFKernel", SVC(gamma=0.01), with_weka),
        ('SMO -K "RBFKernel -G 1"', SVC(gamma=1), with_weka),
    ):
        yield folds(scheme, data, peer, "5x", in_weka)
        yield fit(scheme, data, peer, "2x", in_weka)
    yield fit('SMO -K "PolyKernel -E 3"', data, SVC(kernel="poly", degree=3, gamma=1), "2x", with_weka)
    yield fit("SMO -C 100", data, SVC(C=100, kernel="linear"), "2x", with_weka)
    yield fit('SMO -C 100 -K "RBFKernel -G 1"', data, SVC(C=100, gamma=1), "2x", with_weka)


def folds(text: str, data: Dataset, peer: Any, goal: str, with_weka: bool = True, remark: str = "") -> Case:
    peers = {"scikit-learn": scikit_folds(peer, encoded(data))}
    if with_weka:
        peers["Weka"] = Weka("classify", data, [in_weka(text)])
    return Case(
        f"{text}, 10 folds, {size(data)}{remark}",
        lambda: cross_validate(text, data).figures()["incorrect"],
        peers,
        goal,
        SMO_TOLERANCE if text.startswith("SMO") else 0,
    )


def fit(text: str, data: Dataset, peer: Any, goal: str, with_weka: bool = True) -> Case:
    scheme, x = Classifier.parse(text), np.ascontiguousarray(encode(data)[1])

    def ours() -> None:
        scheme.fit(data)

    def theirs() -> None:
        peer.fit(x, data.target)

    peers = {"scikit-learn": theirs} | ({"Weka": Weka("fit", data, [in_weka(text)])} if with_weka else {})
    return Case(f"{text}, one fit, {size(data)}", ours, peers, goal)


def predict(text: str, data: Dataset, training_rows: int, peer: Any) -> Case:
    """Both learn from the first rows, and label them all. The peer's rows are scaled already, and ours are not."""
    model, x = Classifier.parse(text).fit(data.take(range(training_rows))), np.ascontiguousarray(encode(data)[1])
    peer.fit(x[:training_rows], data.target[:training_rows])

    def ours() -> None:
        model.predict(data)

    def theirs() -> None:
        peer.predict(x)

    return Case(f"{text}, predict, {size(data)}", ours, {"scikit-learn": theirs}, "2x")


def encoded(data: Dataset) -> Dataset:
    """The table as scikit-learn needs it. Its time does not include this work."""
    return Dataset.from_numpy(encode(data)[1], data.target)


def in_weka(text: str) -> str:
    text = re.sub(r"\w+Kernel", r"weka.classifiers.functions.supportVector.\g<0>", text)
    return f"weka.classifiers.{Classifier.parse(text).group}.{text}"


def size(data: Dataset) -> str:
    return f"{len(data):,} x {len(data.inputs):,}"
