"""What every scheme promises. Discovery finds the schemes, and a new family joins with a line in FAMILIES."""

import dataclasses
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from contract_tables import CHOOSY, KINDS, SET, class_sizes, table
from saracura.association.associator import RuleSet
from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.history.recipe import FittedStep, apply_transforms, fit_steps
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier, Handles, Model, Scheme
from saracura.storage.archive import read_archive, write_archive
from saracura.storage.encoder import encode
from saracura.storage.models import load_model, save_model

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


class Family(NamedTuple):
    fit: Callable
    """From a scheme and a table to a result that an archive can store."""
    use: Callable
    """From that result and new rows to what it says of them."""
    result: type


def classify(model, rows):
    scores = model.predict(rows).scores
    assert scores.shape == (len(rows), len(model.class_attribute.labels) or 1)
    assert np.isfinite(scores).all()
    if model.class_attribute.is_nominal:
        assert (scores >= 0).all()
        assert (np.isclose(scores.sum(axis=1), 1) | ~scores.any(axis=1)).all()
    return scores, model.describe()


def fit_filter(scheme, data):
    filtered, (stage,) = fit_steps([scheme], data)
    return filtered, stage


def convert(fitted, rows):
    filtered, stage = fitted
    converted = apply_transforms([stage], rows)
    assert len(converted) == len(rows)
    assert stage.step.replaces_rows or converted.attributes == filtered.attributes
    return converted


FAMILIES = {
    "classifier": Family(lambda scheme, data: scheme.fit(data), classify, Model),
    "filter": Family(fit_filter, convert, tuple[Dataset, FittedStep]),
    "associator": Family(lambda scheme, data: scheme.fit(data), lambda rules, _: rules.describe(), RuleSet),
}
WEKA_LINES = Path(__file__).with_name("weka_lines.txt").read_text("utf-8").splitlines()

every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
every_scheme = pytest.mark.parametrize(
    "scheme", [SET.get(kind) or kind() for kind in KINDS if kind.family in FAMILIES], ids=lambda scheme: scheme.name
)
every_classifier = pytest.mark.parametrize(
    "scheme", [SET.get(kind) or kind() for kind in KINDS if issubclass(kind, Classifier)], ids=lambda each: each.name
)


def family_base(kind):
    return next(base for base in reversed(kind.__mro__) if vars(base).get("family") == kind.family)


def contents(value):
    """Everything in a value, in a form that can be compared."""
    packer = encode(value)

    def spelled(stored):
        if isinstance(stored, list):
            return [spelled(each) for each in stored]
        if not isinstance(stored, dict) or "object" not in stored:
            return stored
        entry = packer.objects[stored["object"]]
        if "array" in entry:
            array = packer.arrays[entry["array"]]
            return array.dtype, array.shape, array.tobytes()
        return {name: spelled(each) for name, each in entry["fields"].items()} if "fields" in entry else entry

    return spelled(packer.root)


def work(scheme, data, rows=None):
    family = FAMILIES[scheme.family]
    try:
        fitted = family.fit(scheme, data)
    except SaracuraError:
        if scheme.name in CHOOSY:
            return None
        raise
    return fitted, family.use(fitted, data if rows is None else rows)


# Options


def other_values(field):
    """Values of an option besides its default, as far as its declaration tells."""
    if field.is_scheme:
        values = [kind() for kind in field.type.available()]
    elif field.type is bool:
        values = [not field.default]
    elif field.type is str:
        values = list(field.choices) or ['a "b" c\\d', "1"]
    else:
        near = (field.default or 0) + np.array([1, -1, 1 / 3, -1e-9])
        values = [field.type(value) for value in near if field.option.low <= field.type(value) <= field.option.high]
    return [(value, value) for value in values] if field.repeated else values


@every_kind
def test_survives_the_trip_through_its_option_string(kind):
    schemes = [kind()]
    for field in kind.fields():
        for value in other_values(field):
            with suppress(SaracuraError):
                schemes.append(dataclasses.replace(kind(), **{field.name: value}))
    for scheme in schemes:
        assert family_base(kind).parse(str(scheme)) == scheme


@every_kind
def test_explains_itself(kind):
    assert kind.summary().endswith(".")
    assert not kind.summary().startswith(f"{kind.__name__}(")
    assert all(field.option.help for field in kind.fields())
    flags = Counter(flag for field in kind.fields() for flag in ([field.option.flag] if field.option.flag else []))
    assert max(flags.values(), default=1) == 1


@pytest.mark.parametrize("line", WEKA_LINES, ids=lambda line: line.split()[0].removeprefix("weka."))
def test_wekas_default_line_pastes(line):
    scheme = Scheme.parse(line)
    assert scheme.name.rpartition(".")[2] == line.split()[0].rpartition(".")[2]
    assert not isinstance(scheme, Classifier) or scheme == type(scheme)()


# Fitting


@every_scheme
@pytest.mark.usefixtures("either_path")
def test_leaves_its_input_alone_and_repeats(scheme):
    data = table(scheme)
    before = contents(data)
    first = work(scheme, data)
    assert contents(data) == before
    assert contents(work(scheme, table(scheme))) == contents(first)


@every_scheme
@pytest.mark.usefixtures("either_path")
def test_survives_the_trip_through_a_file(scheme, tmp_path):
    family = FAMILIES[scheme.family]
    for classes in class_sizes(scheme):
        rows = table(scheme, seed=1, classes=classes)
        if done := work(scheme, table(scheme, classes=classes), rows):
            write_archive(tmp_path / "stored", "test", done[0])
            loaded = read_archive(tmp_path / "stored", "test", family.result)
            assert contents(loaded) == contents(done[0])
            assert contents(family.use(loaded, rows)) == contents(done[1])


NEEDS = {
    Handles.NUMERIC: {"numeric": 2},
    Handles.NOMINAL: {"nominal": 2},
    Handles.MISSING: {"missing": 0.2},
    Handles.WEIGHTS: {"weighted": True},
    Handles.NOMINAL_CLASS: {"classes": 2},
    Handles.NUMERIC_CLASS: {"classes": 0},
}


@every_scheme
def test_takes_what_it_claims_and_refuses_the_rest_with_a_reason(scheme):
    for ability, changes in NEEDS.items():
        data = table(scheme, **changes)
        if changes["classes"] in class_sizes(scheme) if "classes" in changes else ability in scheme.handles:
            work(scheme, data)
        else:
            with pytest.raises(SaracuraError, match=scheme.name):
                FAMILIES[scheme.family].fit(scheme, data)


def with_cells(data, j, value):
    return data.replace_columns({j: (data.attributes[j], np.full(len(data), value))})


def sparse(data):
    def stored(column):
        rows = np.flatnonzero(column).astype(np.int32)
        return SparseColumn(len(column), rows, column[rows])

    return data.replace_columns({j: (data.attributes[j], stored(data.column(j))) for j in data.inputs})


def unlabelled(data, rows):
    classes = data.target.copy()
    classes[rows] = data.class_attribute.missing_value
    return data.replace_columns({data.class_index: (data.class_attribute, classes)})


def named(data):
    return data.insert_column(1, Attribute("name", Kind.STRING), [None, *(f"row {i}" for i in range(1, len(data)))])


# Each table, and whether a scheme may refuse it.
AWKWARD = {
    "no rows": (lambda data: data.take([]), True),
    "one row": (lambda data: data.take([0]), False),
    "two rows": (lambda data: data.take([0, 1]), False),
    "one class": (lambda data: with_cells(data, data.class_index, 1), False),
    "constant column": (lambda data: with_cells(data, 0, 1), False),
    "all missing": (lambda data: with_cells(data, 0, data.attributes[0].missing_value), Handles.MISSING),
    "some rows without a class": (lambda data: unlabelled(data, slice(0, None, 3)), False),
    "no row with a class": (lambda data: unlabelled(data, slice(None)), True),
    "no class": (lambda data: data.with_class(None), True),
    "only the class": (lambda data: data.select([data.class_index]), True),
    "class first": (lambda data: data.select([data.class_index, *data.inputs]), True),
    "some weights of 0": (lambda data: data.with_weights(np.arange(len(data)) % 2), Handles.WEIGHTS),
    "all weights 0": (lambda data: data.with_weights(np.zeros(len(data))), True),
    "strings": (named, False),
    "sparse columns": (sparse, False),
}


@every_scheme
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.usefixtures("either_path")
def test_copes_with_awkward_tables(scheme, case):
    change, excuse = AWKWARD[case]
    may_refuse = excuse if isinstance(excuse, bool) else excuse not in scheme.handles
    for classes in set(class_sizes(scheme)) - {2}:
        data = change(table(scheme, classes=classes))
        try:
            work(scheme, data)
        except SaracuraError as error:
            assert may_refuse, error


# Classifiers


@every_classifier
@pytest.mark.usefixtures("either_path")
def test_a_rows_prediction_depends_on_that_row_alone(scheme):
    model, rows = scheme.fit(table(scheme)), table(scheme, seed=1, rows=6, missing=0.2)
    alone = [model.predict(rows.take([i])).scores[0] for i in range(len(rows))]
    np.testing.assert_allclose(alone, model.predict(rows).scores, rtol=1e-9, atol=1e-12)
    assert len(model.predict(rows.take([])).scores) == 0


@every_classifier
@pytest.mark.usefixtures("either_path")
def test_strings_sparse_storage_and_the_place_of_the_class_change_nothing(scheme):
    data, expected = table(scheme), scheme.fit(table(scheme)).predict(table(scheme)).scores
    # As in Weka, these take their seed from the text of a row, in which the class has its place.
    moved = [] if scheme.name in ("RandomTree", "RandomForest") else [data.select([data.class_index, *data.inputs])]
    for other in (named(data), sparse(data), *moved):
        np.testing.assert_allclose(scheme.fit(other).predict(other).scores, expected, rtol=1e-9, atol=1e-12)


@every_classifier
@pytest.mark.usefixtures("either_path")
def test_a_fold_gets_the_model_that_its_rows_would(scheme):
    data, rows = table(scheme), np.random.default_rng(0).permutation(30)[:20]
    shared, direct = scheme.trainer(data)(rows), scheme.fit(data.take(rows))
    np.testing.assert_allclose(shared.scores(data), direct.scores(data), rtol=1e-9, atol=1e-12)


@every_classifier
def test_its_saved_model_labels_rows_in_another_order_without_the_class(scheme, tmp_path):
    model, rows = scheme.fit(table(scheme)), table(scheme, seed=1)
    save_model(model, tmp_path / "saved.model", scheme)
    predictions = load_model(tmp_path / "saved.model").predict(rows.select(reversed(rows.inputs)))
    np.testing.assert_array_equal(predictions.scores, model.scores(rows))
