"""Columns that are measured and converted in blocks come out as they would one by one."""

import numpy as np
import pytest

import saracura
from saracura.data import Attribute, Dataset, blocks
from saracura.data.sparse import SparseColumn
from saracura.runtime.errors import SaracuraError
from saracura.runtime.kernels import compiling
from saracura.schemes import Filter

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


@pytest.mark.parametrize("scheme", ["J48", "NaiveBayes", "IBk", "DecisionStump"])
def test_a_sparse_table_too_large_to_spell_out_is_refused(scheme):
    rows, width = 1_000_000, 501
    empty = SparseColumn(rows, np.empty(0, np.int32), np.empty(0))
    attributes = [*(Attribute(f"x{j}") for j in range(width)), Attribute.nominal("class", "ab")]
    with pytest.raises(SaracuraError, match="over the limit of 500,000,000 cells"):
        saracura.train(scheme, Dataset.build(attributes, [*[empty] * width, np.arange(rows) % 2]))
