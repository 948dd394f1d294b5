"""Whatever a form accepts, on whatever small table, a scheme soon gives a result or an expected refusal.

A refusal is expected if it follows from the scheme's `handles` or an option's limits, or is in LISTED.
"""

import signal
from dataclasses import replace
from functools import cache

import pytest

from awkward import awkward_tables
from saracura.association.rule_table import mine_table
from saracura.evaluation.classify import evaluate_on_training
from saracura.reports.any_result import report
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter, Handles, Scheme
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
}
# These work only inside another scheme.
HOSTS = {
    "kernel": lambda kernel: [Scheme.named(name)(kernel=kernel) for name in ("SMO", "SMOreg")],
    "optimizer": lambda optimizer: [Scheme.named("SMOreg")(optimizer=optimizer)],
    "search": lambda search: [
        Filter.named("AttributeSelection")(evaluator=name, search=search)
        for name in ("CfsSubsetEval", "InfoGainAttributeEval")
    ],
}
QUICKER = ["AdaBoostM1 -I 2", "Bagging -I 2", "IsolationForest -I 2", "MultilayerPerceptron -N 2", "RandomForest -I 2"]
SET = {type(scheme): scheme for scheme in map(Scheme.parse, QUICKER)}
KINDS = [kind for kind in Scheme.available() if kind.__module__.startswith("saracura.")]

pytestmark = [
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a limit on CPU time"),
    pytest.mark.parametrize("scheme", [SET.get(kind) or kind() for kind in KINDS], ids=lambda scheme: scheme.name),
]


def has_number_beyond(data, size):
    return any((abs(data.numbers(j)) > size).any() for j in data.inputs if data.attributes[j].is_numeric)


# The schemes or families that refuse more than they declare: who, when, and the words of the refusal.
LISTED = [
    (
        "classifier evaluator clusterer detector",
        lambda scheme, data: not len(data) and scheme.name != "PrincipalComponents",
        "nothing to learn from|at least one row",
    ),
    ("evaluator clusterer detector", lambda _, data: not data.inputs, "besides the class|neither the class"),
    ("classifier", lambda scheme, data: not data.inputs and scheme.name != "ZeroR", "No attribute is left"),
    ("Apriori FPGrowth", lambda scheme, _: (scheme.min_metric or 0) > 1, "confidence is at most 1"),
    (
        "AttributeSelection",
        lambda scheme, _: (scheme.search.name == "Ranker") == (scheme.evaluator.group == "subsets"),
        "cannot be used with",
    ),
    ("BestFirst", lambda scheme, _: scheme.patience > 1000, "at most 1,000 steps"),
    ("FPGrowth", lambda _, data: any(len(each.labels) > 2 for each in data.attributes), "one or two labels"),
    ("Logistic", lambda _, data: has_number_beyond(data, 1e154), "too large"),  # its square overflows
    ("ReceiptsToBaskets", lambda _, data: len(data.attributes) < 2, "two different attributes"),
    ("ReceiptsToBaskets", lambda _, data: data.missing(0).all(), "No row has both"),
    ("Resample supervised.Resample", lambda scheme, _: scheme.percent > 1e6, "at most 10,000%"),
    ("SMO", lambda _, data: len(data.class_attribute.labels) > 300, "takes up to 300"),
    ("Transpose", lambda _, data: not all(each.is_numeric for each in data.attributes[1:]), "needs numbers"),
    ("WrapperSubsetEval", lambda scheme, data: scheme.folds > len(data), "more folds"),
]


def declared_refusals(scheme, data):
    """The refusals that follow from what a scheme declares, worked out without its own checks."""
    can, inputs = scheme.handles, [data.attributes[j] for j in data.inputs]
    is_nominal = data.class_attribute.is_nominal
    cases = {
        "needs nominal attributes": Handles.NUMERIC not in can and any(each.is_numeric for each in inputs),
        "needs numeric attributes": Handles.NOMINAL not in can and any(each.is_nominal for each in inputs),
        "missing values": Handles.MISSING not in can and any(data.missing(j).any() for j in data.inputs),
        "weights other than 1": Handles.WEIGHTS not in can and data.is_weighted,
        "needs a nominal class": can & Handles.ANY_CLASS == Handles.NOMINAL_CLASS and not is_nominal,
        "needs a numeric class": can & Handles.ANY_CLASS == Handles.NUMERIC_CLASS and is_nominal,
    }
    return [words for words, applies in cases.items() if applies]


def expected_refusals(scheme, data):
    """A pattern for each reason that the scheme, or one inside it, has to refuse the table."""
    found = [] if scheme.family in HOSTS else declared_refusals(scheme, data)
    found += [
        words
        for who, applies, words in LISTED
        if {scheme.name, scheme.family} & {*who.split()} and applies(scheme, data)
    ]
    for field in scheme.fields():
        value = getattr(scheme, field.name)
        if field.is_scheme:
            found += [
                words for each in (value if field.repeated else [value]) for words in expected_refusals(each, data)
            ]
        elif field.type in (int, float) and value is not None and value > field.option.limit:
            found.append("must be a")
    return found


def run(scheme, data):
    """Fails on a refusal that is not expected, on the lack of one that is, and on a job that goes on and on."""
    if scheme.family in HOSTS:
        for host in HOSTS[scheme.family](scheme):
            run(host, data)
        return
    before = signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"{scheme} does not end."))
    signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
    try:
        if reasons := expected_refusals(scheme, data):
            with pytest.raises(SaracuraError, match="|".join(reasons)):
                RUN[scheme.family](scheme, data)
        else:
            RUN[scheme.family](scheme, data)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@cache
def tables():
    found = awkward_tables()
    no_labels = Filter.parse("NumericToNominal").fit_transform(found["all missing"]).data
    return [no_labels, *(found[name] for name in found if name not in ("flat", "nominal"))]


@cache
def plain_tables():
    return [
        random_table(0, rows=12),
        random_table(0, rows=12, classes=0),
        random_table(0, rows=12, numeric=0, nominal=1, classes=2),
        random_table(0, rows=12, nominal=0, classes=0),
    ]


def test_takes_some_plain_table(scheme):
    hosts = HOSTS[scheme.family](scheme) if scheme.family in HOSTS else [scheme]
    assert any(not expected_refusals(host, data) for host in hosts for data in plain_tables())
    for data in plain_tables():
        run(scheme, data)


def test_ends_on_awkward_tables(scheme):
    for data in tables():
        run(scheme, data)


def is_allowed(scheme, field, number):
    # EM's counts run from -1, which lets it choose, but skip 0.
    if scheme.name == "EM" and field.name in ("clusters", "max_clusters") and number == 0:
        return False
    return field.option.low <= number <= field.option.high and (field.type is float or number.is_integer())


def test_ends_with_each_number_at_an_extreme(scheme):
    for field in scheme.fields():
        for text in ("-1e308", "0", "1e-308", "1e308") if field.type in (int, float) else ():
            if is_allowed(scheme, field, float(text)):
                for data in plain_tables()[:3]:
                    run(replace(scheme, **{field.name: field.parse(text)}), data)
            else:
                with pytest.raises(SaracuraError, match=r"must be a|cannot find 0 clusters"):
                    replace(scheme, **{field.name: field.parse(text)})
