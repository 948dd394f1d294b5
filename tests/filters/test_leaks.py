"""Filters that learn from the class or repeat rows are fitted again inside each training fold."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

from saracura.data import Attribute, Dataset, Kind
from saracura.evaluation.classify import cross_validate, train
from saracura.history.steps import SetClass
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from support import filtered, random_table, sample, weka_results

FILTERED = "FilteredClassifier -F weka.filters.supervised.attribute.Discretize -W weka.classifiers.bayes.NaiveBayes"
FILTERS = [kind for kind in Filter.available() if kind.__module__.startswith("saracura.")]
# Options with which a filter has work to do on the tables here, where its defaults leave it little or none.
SETTINGS = [
    "AddExpression -E a2*a3",
    "AttributeSelection -E PrincipalComponents -S Ranker",
    'AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 2"',
    "FlagOutliers -T 1.05",
    "NominalToString -C 5",
    "Remove -R 2",
    "RemoveOutliers -T 1.05",
    "RemoveUseless -M 3",
    "RemoveWithValues -L 1",
    "Reorder -R 3,2,last",
    "Resample -Z 50",
    "SpreadSubsample -M 1",
    "StringToNominal -R 1",
    "supervised.Resample -Z 50",
]
# Done before the split, this one would drop the hardest test rows.
LEAK_OTHERWISE = {"RemoveOutliers"}


def noise(rows=1000):
    random = np.random.default_rng(5)
    attributes = [*(Attribute(f"x{j}") for j in range(5)), Attribute.nominal("class", "ab")]
    return Dataset.build(attributes, [*random.normal(size=(5, rows)), random.integers(2, size=rows)])


def variants(kind):
    """A filter as it comes and with its SETTINGS, and each of those with one switch turned."""
    found = [kind(), *(scheme for scheme in map(Filter.parse, SETTINGS) if type(scheme) is kind)]
    switches = [field.name for field in kind.fields() if field.type is bool]
    for scheme, name in product(found[:], switches):
        with suppress(SaracuraError):  # some switches exclude each other
            found.append(replace(scheme, **{name: not getattr(scheme, name)}))
    return found


def with_target(data, target):
    return data.replace_columns({data.class_index: (data.class_attribute, target)})


@cache
def tables():
    """Tables whose class depends on the inputs. Each has a string attribute and an unlabelled row."""
    found = []
    for classes, nominal in ((3, 3), (0, 3), (0, 0)):
        data = random_table(3, rows=80, nominal=nominal, classes=classes, missing=0.05, decimals=3)
        target = data.target.copy()
        target[-1] = data.class_attribute.missing_value
        names = [f"row {i}" for i in range(len(data))]
        found.append(with_target(data, target).insert_column(0, Attribute("name", Kind.STRING), names))
    return found


def inputs_by_row(data):
    """Each row's weight and its values other than the class, by row number."""
    kept = [j for j, each in enumerate(data.attributes) if each.name != "class"]
    columns = [data.weights, *map(data.column, kept)]
    rows = {number: [str(column[i]) for column in columns] for i, number in enumerate(data.row_numbers.tolist())}
    return [data.attributes[j] for j in kept], rows


def find_leaks(scheme, data):
    """The ways in which a filter is seen to leak on a table."""
    result, found = scheme.apply(data), set()
    if len(np.unique(result.row_numbers)) < len(result) or len(result) > len(data):
        found.add("repeats rows")
    if "class" in result.positions:
        labelled = result.row_numbers[~result.missing(result.positions["class"])]
        if np.isin(data.row_numbers[data.missing(data.class_index)], labelled).any():
            found.add("makes up classes")
    # A row may be dropped for its own class without harm, so the last rows keep theirs and must fare as before.
    changed = len(data) * 3 // 4
    shuffled, levelled = data.target.copy(), data.target.copy()
    np.random.default_rng(0).shuffle(shuffled[:changed])
    # A shuffle keeps the size of each class, which a filter may learn too.
    levelled[:changed] = data.target[0]
    attributes, rows = inputs_by_row(result)
    for target in (shuffled, levelled):
        other_attributes, others = inputs_by_row(scheme.apply(with_target(data, target)))
        compared = (rows.keys() & others.keys()) | set(data.row_numbers[changed:].tolist())
        if other_attributes != attributes or any(rows.get(number) != others.get(number) for number in compared):
            found.add("learns from the class")
    return found


def takes(scheme, data):
    try:
        scheme.fit(data)
    except SaracuraError:
        return False
    return True


@pytest.mark.parametrize("kind", FILTERS, ids=lambda kind: kind.name)
def test_a_filter_says_that_it_leaks_if_it_learns_from_the_class_or_repeats_rows(kind):
    tried = [(scheme, data) for scheme, data in product(variants(kind), tables()) if takes(scheme, data)]
    assert tried
    if kind().replaces_rows:
        # Its rows are new ones, with new classes, so the folds can only be cut after it.
        assert not any(scheme.leaks or scheme.replayable for scheme, _ in tried)
        return
    seen = [(scheme, find_leaks(scheme, data)) for scheme, data in tried]
    assert [(str(scheme), leaks) for scheme, leaks in seen if leaks and not scheme.leaks] == []
    # Nor does a filter say so without cause. This also shows that the leaks can be seen on these tables.
    says_so = any(scheme.leaks for scheme, _ in seen)
    assert says_so == (any(leaks for _, leaks in seen) or kind.name in LEAK_OTHERWISE)


def test_a_sample_without_replacement_is_drawn_once():
    assert not Filter.parse("Resample -no-replacement").leaks


@pytest.mark.parametrize("text", ["Resample", "supervised.Resample -B 1"])
def test_resampled_noise_stays_at_chance_unless_evaluated_as_shown(text):
    resampled = filtered(noise(), text)
    assert 440 < cross_validate("IBk", resampled).figures()["correct"] < 560
    assert cross_validate("IBk", resampled.recipe(as_shown=True)).figures()["correct"] > 750


@pytest.mark.parametrize(
    "expected", [each for each in weka_results("classify") if FILTERED in each["scheme"]], ids=lambda each: each["data"]
)
def test_supervised_cuts_are_found_in_each_fold_as_in_wekas_filtered_classifier(expected):
    result = cross_validate("NaiveBayes", filtered(sample(expected["data"]), "supervised.Discretize"))
    assert result.figures()["confusion"] == expected["confusion"]
    assert result.figures()["mae"] == pytest.approx(expected["mae"], abs=1e-9)


def test_a_new_rows_prediction_does_not_depend_on_its_place():
    data = sample("iris")
    model = train("NaiveBayes", filtered(data, "AddID"))
    np.testing.assert_array_equal(
        model.predict(data).scores[::-1], model.predict(data.take(np.arange(150)[::-1])).scores
    )


def test_new_rows_join_after_a_transpose():
    turned = filtered(random_table(1, rows=4, numeric=30, nominal=0, classes=0), "Transpose", "Normalize")
    turned = turned.apply(SetClass("4"))
    new = turned.at(1).data
    assert train("IBk", turned).predict(new).predicted == turned.data.target.tolist()
