"""Whatever a form accepts, on whatever small table, a scheme soon gives a result or a reason."""

import signal
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from awkward import awkward_tables
from saracura.association.rule_table import mine_table
from saracura.evaluation.classify import evaluate_on_training
from saracura.reports.any_result import report
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter, Scheme
from saracura.tasks.anomalies import find_outliers
from saracura.tasks.clustering import cluster
from saracura.tasks.selection import select_attributes
from support import random_table

# No job here needs a second, but one may have kernels to compile.
MAX_CPU_SECONDS = 60
RUN = {
    "associator": mine_table,
    "classifier": lambda scheme, data: report(evaluate_on_training(scheme, data)),
    "clusterer": lambda scheme, data: report(cluster(scheme, data)),
    "detector": lambda scheme, data: report(find_outliers(scheme, data)),
    "evaluator": lambda scheme, data: report(select_attributes(scheme, data)),
    "filter": lambda scheme, data: scheme.fit(data),
    "kernel": lambda kernel, data: [run(Scheme.named(name)(kernel=kernel), data) for name in ("SMO", "SMOreg")],
    "search": lambda search, data: [
        run(Filter.named("AttributeSelection")(evaluator=name, search=search), data)
        for name in ("CfsSubsetEval", "InfoGainAttributeEval")
    ],
}
QUICKER = ["AdaBoostM1 -I 2", "Bagging -I 2", "IsolationForest -I 2", "MultilayerPerceptron -N 2", "RandomForest -I 2"]
SET = {type(scheme): scheme for scheme in map(Scheme.parse, QUICKER)}
KINDS = [kind for kind in Scheme.available() if kind.family in RUN and kind.__module__.startswith("saracura.")]

pytestmark = [
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a limit on CPU time"),
    pytest.mark.parametrize("scheme", [SET.get(kind) or kind() for kind in KINDS], ids=lambda scheme: scheme.name),
]


def run(scheme, data):
    """Fails on any error that is not meant for users, and on a job that goes on and on."""
    before = signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"{scheme} does not end."))
    signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
    try:
        with suppress(SaracuraError):
            RUN[scheme.family](scheme, data)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@cache
def tables():
    found = awkward_tables()
    no_labels = Filter.parse("NumericToNominal").fit(found["all missing"]).data
    return [no_labels, *(found[name] for name in found if name not in ("flat", "nominal"))]


def test_ends_on_awkward_tables(scheme):
    for data in tables():
        run(scheme, data)


def test_ends_with_each_number_at_an_extreme(scheme):
    plain = random_table(0, rows=12), random_table(0, rows=12, classes=0), random_table(0, 12, 0, 1, classes=2)
    for field in scheme.fields():
        for text in ("-1e308", "0", "1e-308", "1e308") if field.type in (int, float) else ():
            with suppress(SaracuraError):
                extreme = replace(scheme, **{field.name: field.parse(text)})
                for data in plain:
                    run(extreme, data)
