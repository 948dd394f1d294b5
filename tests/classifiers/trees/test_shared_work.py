"""Work that is shared or skipped changes no model."""

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, SparseColumn
from saracura.models.trees import scoring
from saracura.schemes import Classifier


@pytest.mark.parametrize("name", ["J48", "PART", "DecisionStump"])
def test_a_reweigher_fits_as_fit_does(name):
    scheme, data = Classifier.parse(name), saracura.read("labor")
    refit = scheme.reweigher(data)
    for weights in 2 * np.random.default_rng(0).random((3, len(data))):
        np.testing.assert_array_equal(refit(weights).scores(data), scheme.fit(data.with_weights(weights)).scores(data))


def test_an_attribute_with_more_labels_than_rows_is_still_split_on():
    data = saracura.read("iris")
    names = Attribute.nominal("name", map(str, range(200)))
    assert "name = 0: Iris-setosa (50.0)" in str(saracura.J48(unpruned=True).fit(with_only(data, names, data.target)))
    assert "name" not in str(saracura.train("J48 -U", with_only(data, names, np.arange(150))))


def with_only(data, attribute, column):
    return data.select([data.class_index]).insert_column(0, attribute, column)


@pytest.mark.parametrize("name", ["J48 -U", "J48 -B", "PART", "Id3"])
def test_sparse_columns_give_the_model_of_dense_ones(name, monkeypatch):
    data = saracura.read("contact-lenses" if name == "Id3" else "labor")

    def sparse(column):
        rows = np.flatnonzero(column != column[1]).astype(np.int32)
        return SparseColumn(len(column), rows, column[rows], column[1].item())

    nominal = [j for j in data.inputs if data.attributes[j].is_nominal]
    same = data.replace_columns({j: (data.attributes[j], sparse(data.column(j))) for j in nominal})
    model = saracura.train(name, data)
    scores = model.scores(data)
    monkeypatch.setattr(scoring, "BLOCK_CELLS", 0)
    monkeypatch.setattr(scoring, "MIN_ROWS", 7)
    assert str(saracura.train(name, same)) == str(model)
    np.testing.assert_array_equal(model.scores(same), scores)
