"""Tables and settings on which a solver could run for ever, overflow, or be handed NaN."""

from dataclasses import replace

import numpy as np
import pytest

import saracura
from awkward import awkward_tables
from saracura import SaracuraError
from saracura.classifiers.functions.svm import dual
from saracura.data import MISSING, Attribute
from saracura.history import Document
from saracura.schemes import Classifier, Scheme
from support import is_valid, random_table, sample


def fit(text, data):
    return Scheme.parse(text).fit(data)


@pytest.mark.parametrize(
    "text",
    [
        "EM -K 1e9",
        "Perceptron -I 1e9",
        "SimpleKMeans -I 1e308",
        "InterquartileRange -O 1e308",
        'AddCluster -W "EM -K 1e9"',
        'SMO -K "Puk -S 1e308"',
        'SMO -K "RBFKernel -G 1e308"',
        'SMOreg -K "PolyKernel -E 1e308"',
    ],
)
def test_absurd_settings_still_open_from_a_file_but_do_not_run(text):
    scheme = Scheme.parse(text)
    with pytest.raises(SaracuraError, match="must be a"):
        scheme.fit(random_table(0, rows=30, classes=0 if "reg" in text else 2))


def test_smo_refuses_a_class_with_too_many_pairs():
    with pytest.raises(SaracuraError, match="499,500 pairs"):
        Classifier.parse("SMO").check(awkward_tables()["many classes"])


def test_smo_gives_up_on_weights_that_creep(monkeypatch):
    monkeypatch.setattr(dual, "MAX_PAIRS_PER_ROW", 100)
    with pytest.raises(SaracuraError, match="would not settle"):
        fit("SMO -N 2 -optimum", awkward_tables()["odd names"])


def test_an_smo_model_needs_a_machine_for_each_pair():
    model = fit("SMO -M", sample("iris"))
    assert is_valid(model)
    assert not is_valid(replace(model, machines=model.machines[1:]))


def test_a_network_whose_weights_overflow_starts_again_at_once(monkeypatch):
    from sklearn.neural_network import MLPRegressor

    library_fit, passes = MLPRegressor.fit, []

    def counted_fit(network, *rows):
        try:
            return library_fit(network, *rows)
        finally:
            passes.append(network.n_iter_)

    monkeypatch.setattr(MLPRegressor, "fit", counted_fit)
    data = random_table(0, rows=30, classes=0).insert_column(
        0, Attribute.nominal("code", map(str, range(200))), range(30)
    )
    model = fit("MultilayerPerceptron -H 0 -L 1 -N 200", data)
    assert np.isfinite(model.scores(data)).all()
    assert len(passes) > 1
    assert passes[0] < 100


def test_a_network_too_large_to_train_is_refused():
    with pytest.raises(SaracuraError, match="100,070,000 weights"):
        fit("MultilayerPerceptron -H 10000,10000", sample("iris"))


@pytest.mark.parametrize("text", ["Perceptron", "SMO", "Logistic"])
def test_an_attribute_without_labels_plays_no_part(text):
    iris = sample("iris.2D")
    data = iris.insert_column(0, Attribute.nominal("empty", ()), np.full(len(iris), MISSING))
    assert fit(text, data).scores(data) == pytest.approx(fit(text, iris).scores(iris))


@pytest.mark.parametrize(("text", "target"), [("LinearRegression", 0), ("LinearRegression", 1), ("Logistic", -1)])
def test_numbers_whose_squares_overflow_are_refused(text, target):
    with pytest.raises(SaracuraError, match="'huge' are too large"):
        fit(text, awkward_tables()["huge and tiny"].with_class(target))


@pytest.mark.parametrize("text", ["SimpleKMeans", "EM", "DBSCAN", "HierarchicalClusterer", "LOF"])
def test_a_range_that_overflows_is_refused(text):
    data = random_table(0, rows=30).replace_columns({0: (Attribute("vast"), np.resize([-1e308, 1e308], 30))})
    with pytest.raises(SaracuraError, match="'vast' lie too far apart"):
        fit(text, data)


def test_a_document_can_be_clustered_and_searched_for_outliers():
    iris = sample("iris")
    assert saracura.cluster("SimpleKMeans", Document(iris)).sizes.tolist() == [100, 50]
    assert saracura.find_outliers("LOF", Document(iris)).data is iris


def test_a_doctored_clusterer_or_detector_is_unsound():
    iris = sample("iris")
    means, forest, factors = (fit(text, iris) for text in ("SimpleKMeans", "IsolationForest -I 2", "LOF"))
    assert all(is_valid(each) for each in (means, forest, factors, means.space))
    assert not is_valid(replace(means, centres=means.centres[1:]))
    assert not is_valid(replace(forest, links=forest.links + 1))
    assert not is_valid(replace(factors, values=factors.values[1:]))


def test_labels_that_no_row_has_lose_every_vote():
    iris = sample("iris")
    data = iris.replace_columns({4: (Attribute.nominal("class", "abcdef"), iris.target * 2)})
    # Each label that occurs also wins its three pairs with those that do not, of twelve pairs that vote.
    votes = np.zeros((len(iris), 6))
    votes[:, ::2] = 3 * fit("SMO -optimum", iris).scores(iris) + 3
    assert fit("SMO -optimum", data).scores(data) == pytest.approx(votes / 12)
