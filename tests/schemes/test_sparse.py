"""A learner that says it takes sparse tables gives the same answers on them, in memory that follows their entries."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import saracura
from contract_tables import KINDS, SET, class_sizes, table
from saracura.compute.jit import compiling
from saracura.data import Attribute, Dataset, SparseColumn, matrix
from saracura.data.matrix import feature_matrix, is_sparse
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Classifier, Handles

SCHEMES = [SET.get(kind) or kind() for kind in KINDS if Handles.SPARSE in kind.handles]
MORE = [Classifier.parse(text) for text in ("IBk -K 4 -I", "REPTree -P")]
ROWS = COLUMNS = 3000
DENSE_BYTES = 8 * ROWS * COLUMNS


@pytest.fixture
def always_sparse(monkeypatch):
    def start():
        monkeypatch.setattr(matrix, "MIN_SPARSE_CELLS", 0)
        monkeypatch.setattr(matrix, "MAX_DENSITY", 1)
        monkeypatch.setattr("saracura.models.trees.scoring.BLOCK_CELLS", 100)

    return start


def thinned(data):
    """The table with many zeros, kept in sparse columns with several defaults. Its second column stays full."""
    random, changes = np.random.default_rng(0), {}
    for j in data.inputs[2:]:
        column = np.where(random.random(len(data)) < 0.6, 0, data.column(j)).astype(data.attributes[j].dtype)
        default = 1 if j % 4 == 3 else 0
        rows = np.flatnonzero(column != default).astype(np.int32)
        changes[j] = data.attributes[j], SparseColumn(len(data), rows, column[rows], default)
    return data.replace_columns(changes | {1: (Attribute("far"), 1e9 + data.column(1))})


def word_counts():
    random = np.random.default_rng(0)
    counts = sparse.random_array((ROWS, COLUMNS), density=0.003, rng=random, format="csc")
    counts.data = np.ceil(3 * counts.data)
    return Dataset.from_numpy(counts, (counts[:, :200].sum(axis=1) > 0).astype(int))


def postcodes():
    random = np.random.default_rng(0)
    codes, x = random.integers(COLUMNS, size=ROWS), random.normal(size=ROWS)
    attributes = Attribute.nominal("code", map(str, range(COLUMNS))), Attribute("x"), Attribute.nominal("y", "ab")
    return Dataset.build(attributes, [codes, x, (x > 0).astype(int)])


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_a_sparse_matrix_holds_the_cells_of_the_dense_one(layout, always_sparse):
    data = thinned(table(saracura.NaiveBayes(), numeric=5, nominal=4))
    expected = np.column_stack([data.numbers(j) for j in data.inputs])
    assert not is_sparse(feature_matrix(data, layout))
    always_sparse()
    assert feature_matrix(data, layout).format == layout
    np.testing.assert_array_equal(feature_matrix(data, layout).toarray(), expected)
    np.testing.assert_array_equal(feature_matrix(data), expected)


def test_an_infinity_in_a_sparse_matrix_is_refused(always_sparse):
    always_sparse()
    data = Dataset.build(
        [Attribute("x"), Attribute("y")], [SparseColumn(3, np.array([1]), np.array([np.inf])), [0] * 3]
    )
    with pytest.raises(SaracuraError, match="'x' has one in row 2"):
        feature_matrix(data, "csr")


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("scheme", [*SCHEMES, *MORE], ids=str)
def test_the_answers_are_those_of_the_dense_matrix(scheme, compiled, always_sparse, tmp_path):
    # Without a ridge, where Logistic stops depends on the last bits.
    scheme, tolerance = (saracura.Logistic(ridge=1), 1e-5) if scheme.name == "Logistic" else (scheme, 1e-9)
    shape = {"rows": 50, "numeric": 5, "nominal": 4, "decimals": 3}
    tables = [thinned(table(scheme, classes=classes, **shape)) for classes in class_sizes(scheme)]
    with compiling(compiled):
        expected = [saracura.cross_validate(scheme, data, 2) for data in tables]
        always_sparse()
        for data, dense in zip(tables, expected, strict=True):
            result = saracura.cross_validate(scheme, data, 2)
            np.testing.assert_allclose(result.predictions.scores, dense.predictions.scores, atol=tolerance)
            saracura.save_model(result.model, path := tmp_path / "sparse.model")
            np.testing.assert_allclose(saracura.load_model(path).scores(data), dense.model.scores(data), atol=tolerance)


@pytest.mark.parametrize("make", [word_counts, postcodes])
@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_memory_follows_the_entries(scheme, make, monkeypatch):
    monkeypatch.setattr("saracura.distance.neighbours.BATCH_CELLS", 1 << 17)
    data = make()
    with compiling(True):
        scheme.fit(data.take(range(1500))).scores(data)  # loads the libraries, whose memory does not count
        tracemalloc.start()
        try:
            scores = scheme.fit(data).scores(data)
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert peak < DENSE_BYTES / 3
    assert (scores.argmax(axis=1) == data.target).mean() > 0.5
