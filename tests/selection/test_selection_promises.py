"""What every pair of evaluator and search promises, and what the two filters do."""

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset, Kind, SparseColumn
from saracura.history import Document
from saracura.reports.selection import attribute_table, report
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter, Handles
from saracura.schemes.families.selection import Evaluator, Search
from saracura.stats.pca import fit_components
from saracura.storage.archive import read_archive, write_archive
from saracura.tasks.selection import Selection, select_attributes
from support import random_table, sample

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

SET = {"WrapperSubsetEval": "WrapperSubsetEval -F 2 -T 1 -B DecisionStump"}
EVALUATORS = [Evaluator.parse(SET.get(kind.name, kind.name)) for kind in Evaluator.available()]
PAIRS = [(each, kind()) for each in EVALUATORS for kind in Search.available() if kind().takes(each)]
every_pair = pytest.mark.parametrize(("evaluator", "search"), PAIRS, ids=lambda scheme: scheme.name)


def tables(evaluator):
    kinds = [3, 0] if Handles.NUMERIC_CLASS in evaluator.handles else [3]
    return [random_table(0, rows=24, numeric=2, classes=k, missing=0.1, weighted=True) for k in kinds]


def filled(data, j, value):
    return data.replace_columns({j: (data.attributes[j], np.broadcast_to(value, len(data)).copy())})


def sparse(data):
    def stored(column):
        rows = np.flatnonzero(column).astype(np.int32)
        return SparseColumn(len(column), rows, column[rows])

    return data.replace_columns({j: (data.attributes[j], stored(data.column(j))) for j in data.inputs})


def named(data):
    return data.insert_column(1, Attribute("name", Kind.STRING), [f"row {i}" for i in range(len(data))])


MUST_WORK = {
    "one class": lambda data: filled(data, 4, 1),
    "constants": lambda data: filled(filled(data, 0, 0.1), 2, 1),
    "all missing": lambda data: filled(filled(data, 0, np.nan), 2, -1),
    "no labels": lambda data: data.replace_columns({2: (Attribute.nominal("none", ()), np.full(len(data), -1))}),
    "an infinity": lambda data: filled(data, 0, np.append(np.inf, data.column(0)[1:])),
    "rows without a class": lambda data: filled(
        data, 4, np.append([data.class_attribute.missing_value] * 5, data.target[5:])
    ),
    "weights of 0": lambda data: data.with_weights(np.arange(len(data)) % 2),
    "two rows": lambda data: data.take([0, 1]),
}
MAY_BE_REFUSED = {
    "no rows": lambda data: data.take([]),
    "one row": lambda data: data.take([0]),
    "no class": lambda data: data.with_class(None),
    "only the class": lambda data: data.select([4]),
    "no row with a class": lambda data: filled(data, 4, data.class_attribute.missing_value),
    "all weights 0": lambda data: data.with_weights(np.zeros(len(data))),
}


@every_pair
def test_copes_with_awkward_tables(evaluator, search):
    for data in tables(evaluator):
        for case, change in (MUST_WORK | MAY_BE_REFUSED).items():
            try:
                result = select_attributes(evaluator, change(data), search)
            except SaracuraError as error:
                assert case in MAY_BE_REFUSED, (case, error)
            else:
                assert np.isfinite(result.search_result.merits).all(), case
                assert all(name in report(result) for name in result.selected)


@every_pair
def test_strings_sparse_storage_and_the_place_of_the_class_change_nothing(evaluator, search):
    for data in tables(evaluator):
        expected = select_attributes(evaluator, data, search)
        for other in (data, named(data), sparse(data), data.select([4, *data.inputs])):
            result = select_attributes(evaluator, other, search)
            assert result.selected == expected.selected
            np.testing.assert_allclose(result.search_result.merits, expected.search_result.merits, atol=1e-12)


@every_pair
def test_survives_a_file_and_becomes_a_filter(evaluator, search, tmp_path):
    data = named(tables(evaluator)[0])
    result = select_attributes(evaluator, data, search, 2 if evaluator.is_supervised else None)
    write_archive(tmp_path / "stored", "test", result)
    assert report(read_archive(tmp_path / "stored", "test", Selection)) == report(result)
    for step in (result.as_filter(), saracura.AttributeSelection(evaluator, search)):
        filtered = step.apply(data)
        assert list(filtered.positions) == ["name", *result.selected, "class"]
        assert filtered.class_attribute.name == "class"


@pytest.mark.parametrize(
    "name", ["InfoGainAttributeEval", "GainRatioAttributeEval", "CfsSubsetEval", "PrincipalComponents"]
)
@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_weight_counts_as_that_many_rows(name, missing):
    data, times = random_table(5, missing=missing), 1 + np.arange(60) % 3
    weighted = select_attributes(name, data.with_weights(times))
    repeated = select_attributes(name, data.take(np.repeat(np.arange(60), times)))
    assert weighted.selected == repeated.selected
    np.testing.assert_allclose(weighted.search_result.merits, repeated.search_result.merits, atol=1e-7)


def test_selecting_from_noise_stays_near_chance():
    data = Dataset.from_numpy(np.random.default_rng(1).normal(size=(100, 3000)), np.arange(100) % 2)
    document = Document(data).apply(Filter.parse('AttributeSelection -E CorrelationAttributeEval -S "Ranker -N 20"'))
    assert len(document.data.inputs) == 20
    assert saracura.cross_validate("NaiveBayes", document).scored.error > 0.35
    assert saracura.cross_validate("NaiveBayes", document.recipe(as_shown=True)).scored.error < 0.15


def test_relief_finds_attributes_that_matter_only_together():
    x = np.random.default_rng(0).random((300, 6))
    data = Dataset.from_numpy(x, ((x[:, 1] > 0.5) ^ (x[:, 4] > 0.5)).astype(int))
    assert sorted(select_attributes("ReliefFAttributeEval", data, "Ranker -N 2").search_result.selected) == [1, 4]


def test_a_backward_ranking_keeps_the_best():
    result = select_attributes("CfsSubsetEval", sample("iris"), "GreedyStepwise -B -R -N 2")
    assert sorted(result.selected) == ["petallength", "petalwidth"]
    assert result.search_result.merits[1] == pytest.approx(0.887, abs=5e-4)  # Weka's merit of those two
    assert list(attribute_table(result).column(3)) == ["yes", "yes", "no", "no"]


def test_a_negative_correlation_is_pointed_out_and_can_be_ranked_by_size():
    data = sample("cpu")
    signed, unsigned = (select_attributes(f"CorrelationAttributeEval {flag}", data) for flag in ("", "-absolute"))
    assert unsigned.scores["MYCT"] == -signed.scores["MYCT"] > 0
    assert "Negative" in signed.notes[0]
    assert not unsigned.notes


def test_new_rows_need_only_the_attributes_that_are_used():
    data = filled(sample("weather.numeric"), 1, 70.0)
    steps = {"PrincipalComponents": {"outlook", "humidity", "windy"}}
    steps['AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 1"'] = {"outlook"}
    for step, needed in steps.items():
        model = saracura.train("NaiveBayes", Document(data).apply(Filter.parse(step)))
        assert model.required_attributes() == needed
        few = data.select(map(data.index, sorted(needed))).take([3, 5])
        np.testing.assert_allclose(model.predict(few).scores, model.predict(data).scores[[3, 5]])


@pytest.mark.parametrize("shape", [(30, 5), (5, 30)])
def test_components_are_the_singular_vectors(shape):
    points = np.random.default_rng(0).normal(size=shape)
    found, (_, values, vectors) = fit_components(points), np.linalg.svd(points - points.mean(axis=0))
    count = min(shape[0] - 1, shape[1])
    np.testing.assert_allclose(found.variances, values[:count] ** 2 / (shape[0] - 1))
    np.testing.assert_allclose(np.abs(found.axes), np.abs(vectors[:count]), atol=1e-9)


def test_square_work_is_refused_past_its_limit():
    empty = SparseColumn(7000, np.empty(0, np.int32), np.empty(0))
    data = Dataset.build([Attribute(f"x{j}") for j in range(7000)], [empty] * 7000)
    for evaluator, search in (("PrincipalComponents", None), ("CfsSubsetEval", "BestFirst -D 0")):
        with pytest.raises(SaracuraError, match=r"at most.*sample"):
            select_attributes(evaluator, data, search)


def test_a_search_that_does_not_fit_is_refused_by_name():
    assert Filter.parse("AttributeSelection -E InfoGainAttributeEval").search.name == "Ranker"
    with pytest.raises(SaracuraError, match="Use Ranker"):
        Filter.parse("AttributeSelection -E InfoGainAttributeEval -S BestFirst").apply(sample("iris"))
