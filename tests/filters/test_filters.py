"""What the filters do beyond Weka's tables: new rows, sparse columns, refusals and cures."""

import numpy as np
import pytest

from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.filters.shared.binning import find_bins
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter, Handles, capabilities
from support import random_table

NAN = np.nan


def fit(text, data):
    return Filter.parse(text).fit_transform(data)


def texts(data):
    return [[data.text(row, j) for j in range(len(data.attributes))] for row in range(len(data))]


def people(ages=(20, 30, 40), towns=("Lima", "Quito", "Lima"), buys=(0, 1, 1)):
    attributes = [Attribute("age now"), Attribute("town", Kind.STRING), Attribute.nominal("buys", ["no", "yes"])]
    return Dataset.build(attributes, [np.array(ages, float), np.array(towns, object), np.array(buys)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Normalize", [["2", "Cusco", None], [None, "Quito", "no"]]),
        ("Standardize", [["3", "Cusco", None], [None, "Quito", "no"]]),
        ("ReplaceMissingValues -unset-class-temporarily", [["60", "Cusco", None], ["30", "Quito", "no"]]),
        ("Discretize -B 2", [["'(30-inf)'", "Cusco", None], [None, "Quito", "no"]]),
        ("NumericToNominal", [[None, "Cusco", None], [None, "Quito", "no"]]),
        ("StringToNominal -R town", [["60", None, None], [None, "Quito", "no"]]),
        ("AddID", [[None, "60", "Cusco", None], [None, None, "Quito", "no"]]),
        ('AddExpression -E "[age now] / 2"', [["60", "Cusco", None, "30"], [None, "Quito", "no", None]]),
        ("RemoveWithValues -L no -H", [["60", "Cusco", None], [None, "Quito", None]]),
        ("Reorder -R buys,town", [[None, "Cusco"], ["no", "Quito"]]),
    ],
)
def test_new_rows_get_what_training_taught(text, expected):
    new = people([60, NAN], ["Cusco", "Quito"], [-1, 0])
    assert texts(fit(text, people()).transform.apply(new)) == expected


@pytest.mark.parametrize(
    ("text", "wanted", "needed"),
    [
        ("NominalToBinary", {"n1=b", "x0"}, {"n1", "x0"}),
        ("Discretize -D", {"x1_3"}, {"x1"}),
        ("AddID", {"ID", "x2"}, {"x2"}),
        ("AddExpression -E a1+x2 -N sum", {"sum", "n0"}, {"x0", "x2", "n0"}),
        ("AddExpression -E a1+x2 -N sum", {"n0"}, {"n0"}),
    ],
)
def test_new_rows_need_only_the_attributes_used(text, wanted, needed):
    data = random_table(1)
    assert fit(text, data).transform.sources(wanted, data.header) == needed


def test_values_without_a_label_are_counted():
    transform = fit("StringToNominal -R 2", people()).transform
    (note,) = transform.notes(people(towns=["Cusco", "Lima", "Cusco"]))
    assert "'town' has 2 values" in note
    assert "Cusco" in note
    assert transform.notes(people(towns=["Lima", None, "Quito"])) == []


def baskets(dense):
    rows = np.array([1, 4, 5], np.int32)
    columns = [
        SparseColumn(8, rows, np.array([2.0, NAN, -1.0])),
        SparseColumn(8, rows, np.array([2, 1, -1], np.int32)),
        SparseColumn(8, np.arange(8, dtype=np.int32), np.arange(1.0, 9)),
        SparseColumn(8, rows, np.array([1, 1, 1], np.int32)),
    ]
    attributes = [Attribute("x"), Attribute.nominal("n", "abc"), Attribute("full"), Attribute.nominal("class", "pq")]
    return Dataset.build(attributes, [each.dense() if dense else each for each in columns], weights=[1, 2] * 4)


@pytest.mark.parametrize("scheme", [each for each in Filter.available() if not each().replaces_rows])
def test_sparse_columns_give_the_same_table_and_stay_sparse(scheme):
    sparse, dense = scheme().apply(baskets(False)), scheme().apply(baskets(True))
    assert sparse.attributes == dense.attributes
    np.testing.assert_allclose(sparse.by_attribute(sparse.inputs), dense.by_attribute(dense.inputs))
    old = [j for j, each in enumerate(sparse.attributes) if each.name.startswith(("x", "n", "full"))]
    assert all(isinstance(sparse.stored[j], SparseColumn) for j in old)


def test_many_labels_give_sparse_indicators():
    codes = np.arange(50_000) % 101 - 1
    data = Dataset.build([Attribute.nominal("shop", map(str, range(100)))], [codes]).with_class(None)
    result = fit("NominalToBinary", data).data
    assert isinstance(result.stored[7], SparseColumn)
    np.testing.assert_array_equal(result.column(7), np.where(codes < 0, NAN, codes == 7))


def test_long_columns_are_binned_like_short_ones():
    values, cuts = np.tile([0.5, 1, 1.5, 2, 9, NAN], 1000), np.array([1.0, 2.0])
    assert find_bins(values[None], [cuts])[0].tolist() == [0, 0, 1, 1, 2, -1] * 1000


def test_close_cuts_get_labels_that_differ():
    data = Dataset.build([Attribute("tiny")], [np.linspace(0, 1e-8, 11)]).with_class(None)
    assert len(set(fit("Discretize", data).data.attributes[0].labels)) == 10


def test_an_infinity_does_not_spoil_the_other_rows():
    data = people([1, np.inf, 3, NAN], ["a"] * 4, [0] * 4)
    np.testing.assert_array_equal(fit("Normalize", data).data.column(0), [0, np.inf, 1, NAN])
    np.testing.assert_array_equal(fit("ReplaceMissingValues", data).data.column(0), [1, np.inf, 3, 2])
    assert fit("Discretize -B 2", data).data.column(0).tolist() == [0, 1, 1, -1]


def test_transpose_names_its_attributes_after_the_first():
    data = Dataset.build([Attribute.nominal("g", "abc"), Attribute("u"), Attribute("v")], [[1, 0], [1, NAN], [2, 4]])
    result = fit("Transpose", data).data
    assert list(result.positions) == ["Identifier", "b", "a"]
    assert texts(result) == [["u", "1", None], ["v", "2", "4"]]
    assert list(fit("Transpose", data.take([0, 0])).data.positions) == ["Identifier", "b", "b (2)"]
    assert list(fit("Transpose", data.select([1, 2])).data.positions) == ["Identifier", "1", "2"]


def test_duplicates_must_agree_in_strings_and_class():
    data = people([1, 1, 1, 1, NAN, NAN], ["a", "b", "a", "a", None, None], [0, 0, 1, 0, 0, 0])
    assert fit("RemoveDuplicates", data).data.row_numbers.tolist() == [1, 2, 3, 5]


def test_balancing_leaves_rows_with_no_class_alone():
    data = people([1] * 5, ["a"] * 5, [0, 1, 1, 1, -1])
    np.testing.assert_allclose(fit("ClassBalancer", data).data.weights, [2, 2 / 3, 2 / 3, 2 / 3, 1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Remove -R 9", "no attribute '9'"),
        ("Remove -R first-last", "leave no attribute"),
        ("Reorder -R 1,1", "Two attributes"),
        ("AddID -N town", "Two attributes"),
        ("Transpose", "'town' is string"),
        ("Resample -Z 150 -no-replacement", "more than 100%"),
        ("Resample -V", "only without replacement"),
        ("Resample -Z 1e300", "at most"),
        ("RemoveWithValues -L maybe", "no label 'maybe'"),
        ("RemoveWithValues -C 1-2", "one attribute"),
        ("AddExpression -E __import__('os')", "no function '__import__'"),
        ("AddExpression -E a1+", "ends too soon"),
        ("AddExpression -E (a1", "is lacking"),
        ("AddExpression -E a1.real", "'.' is out of place"),
        ("AddExpression -E a1>2", "must be a number, not a condition"),
        ("AddExpression -E a3*2", "must be a number, not a text"),
        ("AddExpression -E a9", "'a9' is not one of the attributes"),
        ("AddExpression -E " + "(" * 2000, "nested"),
    ],
    ids=lambda each: each[:40],
)
def test_refuses_with_the_cause(text, cause):
    with pytest.raises(SaracuraError) as refusal:
        fit(text, people())
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("data", "needs"),
    [
        (random_table(1, classes=0), Handles.ANY_INPUT),
        (people().with_class(0), Handles.ANY_INPUT),
        (people().with_class(1), Handles.ANY_INPUT),
        (random_table(1), Handles.ANY_INPUT & ~Handles.NUMERIC),
        (random_table(1), Handles.ANY_INPUT & ~Handles.NOMINAL),
        (random_table(1, missing=0.2), Handles.ANY_INPUT & ~Handles.MISSING),
    ],
)
def test_each_cure_cures(data, needs):
    with pytest.raises(SaracuraError) as refusal:
        capabilities.check("Scheme", needs | Handles.NOMINAL_CLASS, data)
    cure = Filter.parse(refusal.value.fix.filter)
    assert not cure.leaks
    capabilities.check("Scheme", needs | Handles.NOMINAL_CLASS, cure.apply(data))
