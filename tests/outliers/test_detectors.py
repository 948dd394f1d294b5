import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import LocalOutlierFactor

import saracura
from saracura.compute.jit import compiling
from saracura.data import Attribute, Dataset
from saracura.distance.k_nearest import find_k_nearest
from saracura.distance.space import FeatureSpace
from saracura.history import Document
from saracura.reports.anomalies import reason_text
from saracura.schemes import Filter
from saracura.schemes.families.detector import Detector
from saracura.tasks.anomalies import find_outliers, rates
from support import random_table, sample

every_detector = pytest.mark.parametrize("scheme", [kind.name for kind in Detector.available()])


def noise(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns))


@every_detector
def test_planted_outliers_come_first_with_their_attributes(scheme):
    data = random_table(0, rows=300, numeric=4, nominal=1, missing=0.05)
    x0, x2 = data.column(0).copy(), data.column(2).copy()
    x0[[5, 50, 200]], x2[[5, 50, 200]] = (20, -25, 30), (-22, 21, 26)
    data = data.replace_columns({0: (data.attributes[0], x0), 2: (data.attributes[2], x2)})
    result = find_outliers(scheme, data.insert_column(4, Attribute("constant"), np.ones(300)))
    assert set(result.order[:3]) == {5, 50, 200}
    assert result.count_above(result.scheme.threshold) >= 3
    assert all(set(result.culprits(row)) == {0, 2} for row in (5, 50, 200))


@pytest.mark.parametrize("typo", [1e6, 1e300, np.inf])
def test_the_default_finds_one_wrong_cell_among_many_labels(typo):
    data = sample("credit-g")
    amounts = data.column(4).copy()
    amounts[10] = typo
    document = Document(data.replace_columns({4: (data.attributes[4], amounts)})).apply(Filter.parse("FlagOutliers"))
    assert np.flatnonzero(document.data.column(21)).tolist() == [10]


@every_detector
def test_a_rare_label_among_copies_comes_first(scheme):
    codes = np.arange(201) % 2
    attributes = [Attribute.nominal(name, "abc") for name in "xy"]
    result = find_outliers(scheme, Dataset.build(attributes, [codes, [*codes[:-1], 2]]).with_class(None))
    assert result.scores[200] > result.scores[:200].max()
    assert reason_text(result, 200) == "y = c"


@every_detector
def test_one_huge_value_does_not_make_gaps_look_odd(scheme):
    x = noise(100, 2)
    x[0, 0], x[1] = 1e9, (np.nan, 0)
    scores = find_outliers(scheme, Dataset.from_numpy(x)).scores
    assert scores[1] <= np.median(scores)


@pytest.mark.parametrize("columns", [3, 10])
def test_lof_is_scikit_learns(columns):
    x = noise(400, columns) ** 3
    rising = np.sort(x, axis=0)
    expected = -LocalOutlierFactor(20).fit(x / (rising[-21] - rising[20])).negative_outlier_factor_
    np.testing.assert_allclose(find_outliers("LOF", Dataset.from_numpy(x)).scores, expected, rtol=1e-6)


@pytest.mark.parametrize("compiled", [False, True])
def test_isolation_scores_are_scikit_learns(compiled):
    x = noise(300, 3)
    with compiling(compiled):
        scores = find_outliers("IsolationForest -I 20", Dataset.from_numpy(x)).scores
    np.testing.assert_allclose(scores, -IsolationForest(n_estimators=20, random_state=1).fit(x).score_samples(x))


def test_the_fences_are_wekas():
    for weka in map(json.loads, Path(__file__).with_name("fences_weka.jsonl").read_text().splitlines()):
        result = find_outliers(f"InterquartileRange -O {weka['factor']}", random_table(**weka["table"]))
        assert np.flatnonzero(result.scores > weka["factor"]).tolist() == weka["rows"], weka
    assert (
        Detector.parse("weka.filters.unsupervised.attribute.InterquartileRange -R first-last -O 3.0 -E 6.0").factor == 3
    )


def test_figures_against_a_known_class():
    result = find_outliers("InterquartileRange", sample("diabetes"))
    truth, flagged = result.data.target == 1, result.scores > 1
    assert result.rarest == 1
    assert result.curve(1).roc_area == pytest.approx(roc_auc_score(truth, result.scores))
    assert (result.scores == 1).any()
    assert rates(result.curve(1), 1) == pytest.approx((flagged[truth].mean(), 1 - flagged[~truth].mean()))


def test_a_threshold_is_found_for_any_count():
    result = find_outliers("LOF", Dataset.from_numpy(noise(50, 2)))
    assert [result.count_above(result.threshold_for(count)) for count in range(51)] == list(range(51))


def test_removed_outliers_are_still_tested():
    document = Document(sample("glass")).apply(Filter.parse("RemoveOutliers -T 1.5"))
    assert len(document.data) == 214 - find_outliers("LOF", sample("glass")).count_above(1.5) < 200
    assert saracura.cross_validate("NaiveBayes", document, 3).figures()["total"] == 214


@every_detector
def test_new_rows_are_flagged_against_the_training_data(scheme):
    transform = Filter.parse(f"FlagOutliers -W {scheme}").fit_transform(Dataset.from_numpy(noise(200, 3))).transform
    assert transform.apply(Dataset.from_numpy([[0.0, 0, 0], [9, -9, 9]])).column(3).tolist() == [0, 1]


def test_an_odd_basket_stands_out_among_thousands_of_copies():
    items = np.tile([[0, 0, -1, -1], [-1, -1, 0, 0]], (10_000, 1))
    items[77] = 0
    data = Dataset.build([Attribute.nominal(name, ["t"]) for name in "abcd"], items.T).with_class(None)
    result = find_outliers("LOF", data)
    assert (result.order[0], result.count_above(1.5)) == (77, 1)


@pytest.mark.parametrize(("numeric", "nominal"), [(0, 2), (0, 9), (2, 0), (2, 2), (9, 3)])
@pytest.mark.parametrize("rows", [60, 400])
def test_the_closest_rows_are_those_of_a_full_search(rows, numeric, nominal):
    data = random_table(0, rows, numeric, nominal, missing=0.1, decimals=0)
    space = FeatureSpace.of_robust(data)
    values = space.values(data)
    with compiling(True):
        found, distances = find_k_nearest(space.distance, values, values, 8)
    everything = space.distance.pairwise(values, values)
    np.testing.assert_allclose(distances, np.sort(everything)[:, :8], atol=1e-6)
    np.testing.assert_allclose(distances, np.take_along_axis(everything, found, 1), atol=1e-6)
