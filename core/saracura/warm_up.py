"""Work done ahead of need, in idle workers, so that a click finds libraries loaded and kernels compiled."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import cast

import numpy as np

from saracura.compute.jit import compiling, is_all_cached, load_compiler
from saracura.compute.jit_cache import cache_folder, fingerprint
from saracura.data import Attribute, Dataset
from saracura.models.trees.learner import TreeLearner
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier, Filter, Scheme
from saracura.schemes.families.detector import Detector

MOST_USED = ("J48", "NaiveBayes", "IBk", "SMO", "PART", "OneR")
BY_SIZE_OR_OPTION = ("IBk", "SMO -M -optimum", "AdaBoostM1 -Q")


def get_ready() -> None:
    """What a tab's worker does while it waits for its first job."""
    import_module("saracura.reports.classification")
    import_module("saracura.evaluation.classify")
    Scheme.available()
    load_compiler()


def get_ready_to_read() -> None:
    import_module("saracura.formats")


def get_ready_for_intervals() -> None:
    """The pages of a comparison work out intervals on the window's own thread."""
    import_module("scipy.special")


def is_compiled() -> bool:
    return os.path.exists(_marker())


def compile_all() -> None:
    """Run every scheme on small tables with compiling forced, which leaves its kernels in the cache."""
    if hasattr(os, "nice"):
        os.nice(19)
    with compiling(True):
        for exercise in _exercises():
            load_compiler()
            # What the cache cannot keep is not worth compiling. The next window tries again.
            if not is_all_cached():
                return
            with suppress(SaracuraError):
                exercise()
    with suppress(OSError):
        _marker().touch()


def _exercises() -> Iterator[Callable[[], object]]:
    from saracura.association import rule_table
    from saracura.evaluation.classify import cross_validate
    from saracura.tasks import selection
    from saracura.tasks.anomalies import find_outliers

    tables = list(_tables())
    classifiers = sorted(Classifier.available(), key=lambda each: (*MOST_USED, each.name).index(each.name))
    yield from (
        partial(cross_validate, scheme(), table, 2) for scheme in classifiers[: len(MOST_USED)] for table in tables
    )
    # These kernels are reached only by many rows, by an option, or from the Working page.
    plane = _plane()
    yield from (partial(cross_validate, text, plane, 2) for text in BY_SIZE_OR_OPTION)
    yield partial(
        cast(TreeLearner, Classifier.parse("J48")).split_candidates, plane, np.arange(len(plane)), plane.weights
    )
    yield from rule_table.exercises()
    filters = [*(scheme() for scheme in Filter.available()), Filter.parse("Discretize -F")]
    yield from (partial(each.fit_transform, tables[0]) for each in filters)
    yield from selection.exercises()
    yield from (partial(find_outliers, each(), tables[0]) for each in Detector.available())
    yield from (
        partial(cross_validate, scheme(), table, 2) for scheme in classifiers[len(MOST_USED) :] for table in tables
    )


def _tables() -> Iterator[Dataset]:
    random = np.random.default_rng(0)
    numeric = [(Attribute(f"x{j}"), random.normal(size=40)) for j in range(12)]
    nominal = [(Attribute.nominal(f"n{j}", "ab"), random.integers(2, size=40)) for j in range(3)]
    incomplete = (Attribute("gaps"), np.where(random.random(40) < 0.2, np.nan, random.normal(size=40)))
    for columns in (
        numeric[:2] + nominal[:1],
        numeric + nominal[:1],
        [incomplete, *nominal],
        nominal,
        nominal + numeric[:2],
    ):
        yield Dataset.build(*zip(*columns, strict=True))


def _plane() -> Dataset:
    points = np.random.default_rng(0).normal(size=(900, 3))
    return Dataset.from_numpy(points[:, :2], points.argmax(axis=1))


def _marker() -> Path:
    """A file whose name changes with the installed code."""
    return cache_folder() / f"all-{fingerprint(Path(__file__).parent.rglob('*.py'))}"
