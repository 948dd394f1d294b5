"""Columns that are measured and converted in blocks come out as they would one by one."""

import numpy as np
import pytest

import saracura
from saracura.compute.jit import compiling
from saracura.data import Attribute, Dataset, blocks
from saracura.data.limits import MAX_CELLS
from saracura.data.sparse import SparseColumn
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from support import random_table

EXPECTED = {
    "Normalize": lambda x: (x - np.nanmin(x)) / (np.nanmax(x) - np.nanmin(x)),
    "Standardize": lambda x: (x - np.nanmean(x)) / np.nanstd(x, ddof=1),
    "ReplaceMissingValues": lambda x: np.where(np.isnan(x), np.nanmean(x), x),
}


def mixed_storage(rows=30):
    """Dense columns among sparse ones of several lengths, one of which stores every row."""
    random, columns = np.random.default_rng(0), []
    for stored in (None, 5, None, 9, 5, rows, None, 5, None):
        values = 3 + random.normal(size=stored or rows)
        values[1] = np.nan
        places = np.sort(random.permutation(rows)[:stored]).astype(np.int32)
        columns.append(SparseColumn(rows, places, values) if stored else values)
    return Dataset.build((Attribute(f"x{j}") for j in range(len(columns))), columns).with_class(None)


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize(("cells", "long", "compiled"), [(1, 1, True), (40, 100, False), (10_000, 100, True)])
def test_blocks_of_any_size(monkeypatch, name, cells, long, compiled):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", cells)
    monkeypatch.setattr(blocks, "WORTH_THREADS", long)
    data = mixed_storage()
    with compiling(compiled):
        filtered = Filter.parse(name).apply(data)
    for j, column in enumerate(data.stored):
        assert type(filtered.stored[j]) is type(column)
        np.testing.assert_allclose(filtered.column(j), EXPECTED[name](data.column(j)))


@pytest.mark.parametrize("scheme", ["J48", "DecisionStump"])
def test_a_sparse_table_too_large_to_spell_out_is_refused(scheme):
    rows, width = 1_000_000, 1001
    empty = SparseColumn(rows, np.empty(0, np.int32), np.empty(0))
    attributes = [*(Attribute(f"x{j}") for j in range(width)), Attribute.nominal("class", "ab")]
    with pytest.raises(SaracuraError, match=f"over the limit of {MAX_CELLS:,} cells"):
        saracura.train(scheme, Dataset.build(attributes, [*[empty] * width, np.arange(rows) % 2]))


def sparse_and_dense(weighted):
    """One table kept both ways. Its defaults are low, in the middle, missing, and held by no row."""
    data, random = (
        random_table(3, rows=200, numeric=8, nominal=2, missing=0.1, weighted=weighted),
        np.random.default_rng(0),
    )
    columns = []
    for j in data.inputs:
        rows = np.flatnonzero((data.target != j % 3) | (random.random(200) < 0.2 + (j == 1))).astype(np.int32)
        default = (-9, 0, np.nan, 0)[j % 4] if j < 8 else 0
        columns.append(SparseColumn(200, rows, data.column(j)[rows], default))
    return data.with_stored(data.inputs, columns), data.with_stored(data.inputs, map(SparseColumn.dense, columns))


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_cuts_and_gains_do_not_depend_on_storage(compiled, weighted):
    sparse, dense = sparse_and_dense(weighted)
    with compiling(compiled):
        for text in ("supervised.Discretize", "supervised.Discretize -K -D", "Discretize -B 60"):
            one, other = (Filter.parse(text).apply(each) for each in (sparse, dense))
            assert one.attributes == other.attributes and any(len(each.labels) > 1 for each in one.attributes[:8])
            np.testing.assert_array_equal(one.to_numpy()[0], other.to_numpy()[0])
        for text in ("InfoGainAttributeEval", "GainRatioAttributeEval -M"):
            assert saracura.select_attributes(text, sparse).scores == saracura.select_attributes(text, dense).scores


def test_cuts_and_gains_spell_no_sparse_column_out(monkeypatch):
    sparse, _ = sparse_and_dense(weighted=False)
    monkeypatch.delattr(SparseColumn, "dense")
    assert isinstance(Filter.parse("supervised.Discretize").apply(sparse).stored[0], SparseColumn)
    assert max(saracura.select_attributes("InfoGainAttributeEval", sparse).scores.values()) > 0.1
