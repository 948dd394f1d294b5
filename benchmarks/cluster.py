"""k-means beside Weka's, and the other clusterers and the detectors beside the bare library call."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import DBSCAN, KMeans
from sklearn.ensemble import IsolationForest
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import LocalOutlierFactor

from benchmarks.harness import Case, Weka, table
from saracura.data import Dataset
from saracura.distance.space import FeatureSpace
from saracura.schemes import Scheme
from saracura.schemes.families.clusterer import Clusterer

TRAINING_ROWS = 5_000


def cases(large: bool) -> Iterator[Case]:
    rows = 500_000 if large else 50_000
    yield k_means(table(rows, 20, classes=5), "numeric")
    yield k_means(table(rows, 10, 10, classes=5, missing=0.05), "mixed, with gaps")
    mixture = GaussianMixture(5, covariance_type="diag", random_state=0)
    yield beside("EM -N 5", table(rows // 5, classes=5), mixture.fit_predict)
    yield beside("HierarchicalClusterer -L WARD", table(rows // 50), lambda x: linkage(x, "ward"))
    yield beside("DBSCAN -E 0.03", table(rows // 5, 4), DBSCAN(0.03, min_samples=6, n_jobs=-1).fit)
    yield beside("IsolationForest", table(rows), lambda x: IsolationForest().fit(x).score_samples(x))
    yield beside("LOF", table(rows // 10), LocalOutlierFactor(n_jobs=-1).fit)
    yield beside("LOF", table(rows // 5, 4), LocalOutlierFactor(n_jobs=-1).fit)
    yield new_rows("SimpleKMeans -N 5", table(rows, classes=5), KMeans(5, random_state=0))
    yield new_rows("EM -N 5", table(rows, classes=5), mixture)
    yield new_rows("IsolationForest", table(rows // 5), IsolationForest())
    yield new_rows("LOF", table(rows // 5), LocalOutlierFactor(novelty=True, n_jobs=-1))


def k_means(data: Dataset, kind: str) -> Case:
    """Both sides go through the same rounds, so a limit on those only shortens the wait."""
    text, data = "weka.clusterers.SimpleKMeans -N 5 -I 30", data.select(data.inputs)
    name = f"SimpleKMeans, 5 clusters, {len(data):,} x {len(data.inputs)}, {kind}"
    return Case(name, fit(text, data), {"Weka": Weka("cluster", data, [text])}, goal="5x")


def beside(text: str, data: Dataset, call: Callable[[Any], object]) -> Case:
    """The library gets its matrix ready-made, whereas our time includes making it."""

    def bare() -> None:
        call(points)

    points = points_of(data)
    name = f"{text}, {len(data):,} x {len(data.inputs)}"
    return Case(name, fit(text, data), {"the library": bare}, goal="within 1.2x")


def new_rows(text: str, data: Dataset, peer: Any) -> Case:
    """Both learn from the first rows, and then place or score them all."""

    def ours() -> None:
        apply(data)

    def bare() -> None:
        peer.predict(points)

    scheme, points = Scheme.parse(text), points_of(data)
    fitted = scheme.fit(data.take(range(TRAINING_ROWS)))
    apply = fitted.assign if isinstance(scheme, Clusterer) else fitted.score_samples
    peer.fit(points[:TRAINING_ROWS])
    return Case(f"{text}, new rows, {len(data):,} x {len(data.inputs)}", ours, {"the library": bare})


def points_of(data: Dataset) -> np.ndarray:
    space = FeatureSpace.of(data)
    return np.ascontiguousarray(space.points(space.values(data)))


def fit(text: str, data: Dataset) -> Callable[[], None]:
    def ours() -> None:
        Scheme.parse(text).fit(data)

    return ours
