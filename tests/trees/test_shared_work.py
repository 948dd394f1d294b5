"""Work that is shared or skipped changes no model."""

import numpy as np
import pytest

import saracura
from saracura.data import Attribute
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
    assert "name = 0: Iris-setosa (50.0)" in str(saracura.train("J48 -U", with_only(data, names, data.target)))
    assert "name" not in str(saracura.train("J48 -U", with_only(data, names, np.arange(150))))


def with_only(data, attribute, column):
    return data.select([data.class_index]).inserted(0, attribute, column)
