import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import saracura
from saracura import as_sklearn
from support import sample


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scheme", ["J48", "NaiveBayes", "SMO", "IBk", "LinearRegression", "SimpleKMeans", "DBSCAN"])
def test_scikit_learns_checks_pass(scheme):
    statuses = [each["status"] for each in check_estimator(as_sklearn(scheme))]
    assert statuses.count("passed") > 40


def test_a_scheme_of_both_kinds_classifies_unless_told():
    assert is_classifier(as_sklearn("IBk")) and is_regressor(as_sklearn("IBk", regression=True))
    with pytest.raises(saracura.SaracuraError, match="Normalize is neither"):
        as_sklearn("Normalize")


def test_options_can_be_searched():
    search = GridSearchCV(as_sklearn("J48 -C 0.1"), {"scheme__min_leaf_size": [100, 2]}).fit(*sample("iris").to_numpy())
    assert search.best_estimator_.scheme == saracura.J48(confidence=0.1, min_leaf_size=2)
    with pytest.raises(ValueError, match="scheme__depth"):
        clone(search.estimator).set_params(scheme__depth=3)


def test_a_frame_keeps_its_labels_even_if_one_is_named_class():
    frame = sample("weather.nominal").to_pandas().rename(columns={"outlook": "class"})
    x, y = frame.iloc[:, :4], frame["play"]
    estimator = as_sklearn("Id3").fit(x, y)
    assert estimator.score(x, y) == 1
    assert str(estimator.model_).count("class = ") == 3


def test_a_row_that_is_left_unclassified_gets_the_shares_of_the_classes():
    x = pd.DataFrame({"sky": pd.Categorical(["sun", "sun", "rain", "fog"])})
    estimator = as_sklearn("Id3").fit(x[:3], ["out", "out", "in"])
    np.testing.assert_allclose(estimator.predict_proba(x[2:]), [[1, 0], [1 / 3, 2 / 3]])
