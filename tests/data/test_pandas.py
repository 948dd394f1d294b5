"""Tables from pandas data frames, which must not need pyarrow."""

import sys
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from saracura.data import Dataset
from saracura.runtime.errors import SaracuraError


@pytest.fixture(autouse=True)
def without_pyarrow(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)


@pytest.mark.parametrize(
    ("values", "dtype", "kind", "expected"),
    [
        (["b", None, "a", np.nan, pd.NA], object, "nominal", ["b", None, "a", None, None]),
        (["b", None, "a"], pd.StringDtype("python"), "nominal", ["b", None, "a"]),
        (["b", None, "a"], None, "nominal", ["b", None, "a"]),
        (["b", 1, 2.5, None], object, "nominal", ["b", "1", "2.5", None]),
        ([True, False], bool, "nominal", ["true", "false"]),
        ([True, None, False], "boolean", "nominal", ["true", None, "false"]),
        ([True, np.nan, False], object, "nominal", ["true", None, "false"]),
        ([1, 2], "uint8", "numeric", ["1", "2"]),
        ([1, None], "Int64", "numeric", ["1", None]),
        ([1.5, None], "Float32", "numeric", ["1.5", None]),
        ([1, 2.5, None, pd.NA], object, "numeric", ["1", "2.5", None, None]),
        ([Decimal("1.5"), None], object, "numeric", ["1.5", None]),
        ([None, None], object, "numeric", [None, None]),
        ([0, 1.5], pd.SparseDtype(float, 0), "numeric", ["0", "1.5"]),
        (["2020-01-02 03:04:05", None], "datetime64[s]", "date", ["2020-01-02 03:04:05", None]),
        (["2020-01-02 03:04:05.678", None], "datetime64[ns]", "date", ["2020-01-02 03:04:05.678", None]),
        (["2020-01-02 03:00-03:00", None], "datetime64[us, UTC-03:00]", "date", ["2020-01-02 06:00:00", None]),
        ([date(2020, 1, 2), None], object, "date", ["2020-01-02", None]),
        ([datetime(2020, 1, 2, 3), pd.NaT], object, "date", ["2020-01-02 03:00:00", None]),
        (["2020-03", None], "period[M]", "date", ["2020-03-01", None]),
    ],
)
def test_each_type_of_column(values, dtype, kind, expected):
    data = Dataset.from_frame(pd.DataFrame({"x": pd.Series(values, dtype=dtype), "class": "k"}))
    assert (data.attributes[0].kind, [data.text(i, 0) for i in range(len(data))]) == (kind, expected)


@pytest.mark.parametrize(
    ("column", "labels", "codes"),
    [
        (pd.Categorical(["high", None, "low"], ["low", "mid", "high"]), ("low", "mid", "high"), [2, -1, 0]),
        (pd.Categorical([1.0, 3.0], [3.0, 1.0]), ("3", "1"), [1, 0]),
        (pd.Categorical([None, None]), (), [-1, -1]),
        (pd.cut([7, 2], [0, 5, 10]), ("(0, 5]", "(5, 10]"), [1, 0]),
        (["z", "a", "z"], ("z", "a"), [0, 1, 0]),
    ],
)
def test_labels_keep_their_order(column, labels, codes):
    data = Dataset.from_frame(pd.DataFrame({"x": column}))
    assert (data.attributes[0].labels, data.column(0).tolist()) == (labels, codes)


def test_the_table_is_a_copy_without_the_index():
    frame = pd.DataFrame({0: [1.0, 2.0], 1: ["a", "b"]}, index=[9, 4])
    data = Dataset.from_frame(frame)
    frame.iloc[0, 0] = 5
    assert ([each.name for each in data.attributes], data.column(0).tolist()) == (["0", "1"], [1, 2])


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (pd.DataFrame({"x": [[1], [2]]}), "'x' holds nested values"),
        (pd.DataFrame({"x": pd.to_timedelta([1], "D")}), "'x' holds timedelta"),
        (pd.DataFrame([["a", "b"]], columns=["x", "x"]), "'x'"),
        (pd.Series(["a"]), "of the type Series"),
    ],
)
def test_what_makes_no_table_is_named(frame, reason):
    with pytest.raises(SaracuraError, match=reason):
        Dataset.from_frame(frame)
