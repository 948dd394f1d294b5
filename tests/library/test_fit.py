"""`fit` returns a model in every family."""

import pandas as pd
import pytest

import saracura
from saracura import Filter, FittedScheme, SaracuraError
from saracura.schemes import Scheme
from support import sample

MARKS = pd.DataFrame({"a": [0.0, 10], "b": [2.0, 4], "class": ["no", "yes"]})


@pytest.mark.parametrize("scheme", ["J48", "Normalize", "SimpleKMeans", "LOF", "Apriori"])
def test_every_family_takes_any_table_and_returns_a_model(scheme):
    data = sample("vote")
    models = [Scheme.parse(scheme).fit(table) for table in (data, saracura.Document(data), data.to_pandas())]
    assert all(isinstance(model, FittedScheme) for model in models)
    assert str(models[0]) == str(models[1]) == models[0].describe()


def test_a_filter_converts_new_rows_by_name_with_what_it_learned():
    scaler = saracura.Normalize().fit(MARKS)
    rows = scaler.transform(pd.DataFrame({"b": [3.0], "a": [20.0]}))
    assert (rows["a"].tolist(), rows["b"].tolist(), rows["class"].tolist()) == ([2], [0.5], [None])
    with pytest.raises(SaracuraError, match="lack 1 attribute"):
        scaler.transform(MARKS[["a"]])


def test_new_rows_need_not_have_what_the_filter_removes():
    assert Filter.parse("Remove -R 1").fit(MARKS).transform(MARKS[["b"]])["b"].tolist() == [2, 4]


def test_a_filter_of_rows_keeps_new_rows_and_transpose_refuses_them():
    assert len(Filter.parse("RemovePercentage -P 50").fit(MARKS).transform(MARKS)) == 2
    with pytest.raises(SaracuraError, match="cannot convert"):
        Filter.parse("Transpose").fit(MARKS[["a", "b"]]).transform(MARKS)
