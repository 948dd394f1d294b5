"""Columns by name, and data frames and matrices in and out."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import saracura
from saracura import Dataset, SaracuraError
from saracura.data.sparse import SparseColumn
from support import sample

FRAME = pd.DataFrame(
    {
        "mark": [7.5, None, 4.0],
        "day": pd.to_datetime(["2024-02-01", None, "1969-12-31"]).astype("datetime64[ms]"),
        "shift": pd.Categorical(["night", "day", None], ["night", "evening", "day"]),
    }
)


@pytest.fixture(params=["to_pandas", "to_frame"])
def iris(request):
    return getattr(sample("iris"), request.param)()


def test_a_pandas_frame_comes_back_as_it_went_in():
    pd.testing.assert_frame_equal(Dataset.from_frame(FRAME).to_pandas(), FRAME)


def test_columns_by_name():
    data = Dataset.from_frame(FRAME)
    assert data["shift"].tolist() == ["night", "day", None]
    assert data.column("shift").tolist() == [0, 2, -1]
    assert data["day"].astype("datetime64[D]").astype(str).tolist() == ["2024-02-01", "NaT", "1969-12-31"]
    np.testing.assert_array_equal(data["mark"], [7.5, np.nan, 4])
    assert list(data[["shift", "mark"]].positions) == list(data.select(["shift", 0]).positions) == ["shift", "mark"]
    assert ("mark" in data, "Mark" in data) == (True, False)
    with pytest.raises(SaracuraError, match="no attribute named 'Mark'"):
        data["Mark"]
    with pytest.raises(TypeError, match="use take"):
        data[0]


def test_a_frame_is_taken_wherever_a_table_is(iris, tmp_path):
    # Weka's results on iris.
    assert saracura.cross_validate("J48", iris).accuracy == pytest.approx(0.96)
    assert saracura.evaluate_on("J48", iris, iris).accuracy == pytest.approx(0.98)
    assert sorted(np.bincount(saracura.cluster("SimpleKMeans -N 3", iris).assignments)) == [39, 50, 61]
    steps = saracura.Document(iris).apply("supervised.Discretize")
    assert saracura.cross_validate("NaiveBayes", steps.recipe(as_shown=True)).accuracy == pytest.approx(0.94)
    assert len(saracura.Filter.parse("Remove -R 1").apply(iris).attributes) == 4
    saracura.write(iris, tmp_path / "iris.csv")
    assert saracura.read(tmp_path / "iris.csv")["class"].tolist() == sample("iris")["class"].tolist()


@pytest.mark.parametrize(
    "run",
    [
        lambda data: saracura.compare(["J48", "OneR"], data, runs=2).means,
        lambda data: saracura.find_outliers("LOF", data).scores,
        lambda data: saracura.select_attributes("InfoGainAttributeEval", data).search_result.merits,
        lambda data: saracura.SimpleKMeans().fit(data).assign(data),
        lambda data: saracura.train("J48", data).predict(data).scores,
    ],
)
def test_a_frame_gives_what_its_table_gives(iris, run):
    np.testing.assert_equal(run(iris), run(sample("iris")))


def test_predictions_and_metrics_come_as_frames():
    model = saracura.train("ZeroR", sample("weather.nominal"))
    predictions = model.predict(pl.DataFrame(sample("weather.nominal").to_frame()[:2, :4]))
    # Nine of 14 days are yes, and ZeroR adds one to each count.
    assert predictions.to_pandas().iloc[0].to_dict() == {"Predicted": "yes", "P(yes)": 10 / 16, "P(no)": 6 / 16}
    by_class = saracura.cross_validate("J48", sample("iris")).by_class
    assert by_class["TP Rate"] == pytest.approx([0.98, 0.94, 0.96, 0.96])


def test_a_numeric_class_has_no_accuracy():
    with pytest.raises(SaracuraError, match="numeric"):
        _ = saracura.cross_validate("ZeroR", sample("iris").with_class(0)).accuracy


def test_a_class_is_still_nominal_after_numpy():
    assert saracura.cross_validate("J48", Dataset.from_numpy(*sample("iris").to_numpy())).accuracy == pytest.approx(
        0.96
    )


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_a_sparse_matrix_stays_sparse_and_unchanged(kind):
    matrix = kind(sparse.coo_array(([1, 2, 0, 5], ([2, 2, 1, 0], [0, 0, 0, 2])), (3, 3)))
    data = Dataset.from_numpy(matrix)
    matrix.data[:] = 9
    assert data.to_numpy()[0].tolist() == [[0, 0, 5], [0, 0, 0], [3, 0, 0]]
    assert all(isinstance(column, SparseColumn) for column in data.stored)
