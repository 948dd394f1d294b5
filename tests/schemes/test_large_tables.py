"""The code for large tables (blocks, threads, k-d trees, compiled kernels) gives what the code for small ones gives."""

import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from importlib import import_module

import numpy as np
import pytest

import saracura
from contract_tables import CHOOSY, KINDS, SET, class_sizes, table
from saracura.compute import jit, jobs
from saracura.schemes import Handles, Scheme
from thresholds import THRESHOLDS, lowered


def classify(scheme, data):
    result = saracura.cross_validate(scheme, data, 2)
    return [result.predictions.scores, result.model.predict(data).scores]


def convert(scheme, data):
    result = scheme.apply(data)
    return [str(result.attributes), result.weights, *map(result.column, range(len(result.attributes)))]


def select(scheme, data):
    found = saracura.select_attributes(scheme, data).search_result
    return [found.selected, found.merits, found.merit]


OUTCOMES = {
    "associator": lambda scheme, data: [scheme.fit(data).describe()],
    "classifier": classify,
    "clusterer": lambda scheme, data: [(model := scheme.fit(data)).assignments, model.assign(data)],
    "detector": lambda scheme, data: [
        (fitted := scheme.fit_score(data))[1].scores,
        fitted[0].score_samples(data).scores,
    ],
    "evaluator": select,
    "filter": convert,
}
# Options that lead to other code, or that save time.
OTHERS = [
    "IBk -K 3 -I",
    "SMO -K RBFKernel",
    'SMO -K "PolyKernel -E 2"',
    "SMOreg -K Puk",
    "EM -N 2 -K 2",
    "IsolationForest -I 3",
    "WrapperSubsetEval -B DecisionStump -F 2",
]
REPLACED = {"EM", "IsolationForest", "WrapperSubsetEval"}
SCHEMES = [
    *(SET.get(kind) or kind() for kind in KINDS if kind.family in OUTCOMES and kind.name not in CHOOSY | REPLACED),
    *map(Scheme.parse, OTHERS),
]


@cache
def tables(scheme):
    """One table that is narrow enough for a k-d tree, and a wider one with neither weights nor missing values."""
    wider = {"numeric": 5 * (Handles.NUMERIC in scheme.handles), "nominal": 3 * (Handles.NOMINAL in scheme.handles)}
    # The search bounds distances by runs of rows only when there are over 256 rows for each neighbour.
    longer = [table(scheme, seed=2, rows=270, **wider)] if str(scheme) == "IBk -K 1" else []
    return [
        *longer,
        table(scheme, rows=40, classes=class_sizes(scheme)[-1]),
        table(scheme, seed=1, rows=60, missing=0, weighted=False, decimals=3, **wider),
    ]


def outcomes(scheme):
    return [part for data in tables(scheme) for part in OUTCOMES[scheme.family](scheme, data)]


@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_large_tables_paths_give_the_same_results(scheme):
    # On a large table SMO goes to the optimum, which Weka's steps stop short of.
    with jit.compiling(False):
        expected = outcomes(replace(scheme, optimum=True) if scheme.name == "SMO" else scheme)
    for compiled in (False, True):
        with lowered(compiled=compiled):
            found = outcomes(scheme)
        for ours, small in zip(found, expected, strict=True):
            if np.asarray(small).dtype.kind == "f":
                np.testing.assert_allclose(ours, small, rtol=1e-9, atol=1e-12, err_msg=f"{compiled=}")
            else:
                np.testing.assert_array_equal(ours, small, err_msg=f"{compiled=}")


def count_work(scheme, module, thresholds):
    """How often each line of a module runs, and how many parallel maps start, with these thresholds lowered."""
    events = []

    def on_line(frame, *_):
        events.append(frame.f_lineno)
        return on_line

    def on_call(frame, *_):
        if frame.f_code is jobs.parallel_map.__code__:
            events.append("parallel" if not frame.f_locals["is_tiny"] else "tiny")
        return on_line if frame.f_code.co_filename == module.__file__ else None

    before = sys.gettrace()
    with lowered(thresholds):
        sys.settrace(on_call)
        try:
            outcomes(scheme)
        finally:
            sys.settrace(before)
    return Counter(events)


@pytest.mark.parametrize(
    "threshold", [each for each in THRESHOLDS if each.witness], ids=lambda each: f"{each.module}.{each.name}"
)
def test_each_lowered_threshold_is_crossed(threshold, monkeypatch):
    # One thread, so that the counts do not depend on which thread comes first.
    monkeypatch.setattr(jobs, "count_cores", lambda: 1)
    scheme, module = Scheme.parse(threshold.witness), import_module(f"saracura.{threshold.module}")
    assert scheme in SCHEMES
    others = [each for each in THRESHOLDS if each != threshold]
    with lowered():
        outcomes(scheme)  # fills any cache, which would change the counts too
    assert count_work(scheme, module, THRESHOLDS) != count_work(scheme, module, others)
