"""An infinite value gives a sound answer, or a refusal that names its cell."""

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier, Handles

SCHEMES = [each for each in Classifier.available() if Handles.NUMERIC in each.handles]
# These cut halfway between two values, which must be finite, but predict by comparing.
CUT_AT_MIDPOINTS = {"REPTree", "RandomTree", "RandomForest", "Bagging"}


def table(nominal, infinite=None):
    random = np.random.default_rng(0)
    columns = [np.arange(40.0), random.normal(size=40), (np.arange(40) >= 20).astype(float)]
    if infinite is not None:
        columns[infinite][[4, 30]] = -np.inf, np.inf
    return Dataset.build(
        [Attribute("x"), Attribute("z"), Attribute.nominal("y", "ab") if nominal else Attribute("y")], columns
    )


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda each: each.name)
@pytest.mark.parametrize("where", ["training", "new"])
def test_an_infinite_input(scheme, where):
    clean, odd = (table(Handles.NOMINAL_CLASS in scheme.handles, column) for column in (None, 0))

    def scores():
        return scheme().fit(odd if where == "training" else clean).predict(odd).scores

    is_refused = where == "training" if scheme.name in CUT_AT_MIDPOINTS else Handles.FINITE_ONLY in scheme.handles
    if is_refused:
        with pytest.raises(SaracuraError, match="infinite value, and 'x' has one in row 5"):
            scores()
    else:
        assert np.isfinite(scores()).all()


@pytest.mark.parametrize("scheme", ["ZeroR", "DecisionStump", "IBk", "LinearRegression", "REPTree", "Bagging"])
def test_an_infinite_class_is_refused(scheme):
    with pytest.raises(SaracuraError, match="'y' has one in row 5"):
        saracura.train(scheme, table(False, 2))


def test_a_filter_inside_the_classifier_may_cure_it():
    model = saracura.train("FilteredClassifier -F Discretize -W NaiveBayes", table(True, 0))
    assert model.predict(table(True, 0)).predicted[30] == "b"
