"""What every clusterer and detector promises, from the fit to the report."""

from dataclasses import replace

import numpy as np
import pytest

from saracura.data import Attribute, Kind, SparseColumn
from saracura.reports import anomalies, clustering
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Handles, Scheme
from saracura.schemes.families.clusterer import Clusterer
from saracura.schemes.families.detector import Detector
from saracura.storage.archive import read_archive, write_archive
from saracura.tasks.anomalies import Anomalies, find_outliers
from saracura.tasks.clustering import Clustering, cluster, elbow
from saracura.tasks.projection import Embedding
from support import random_table

pytestmark = [pytest.mark.filterwarnings("error", "ignore::ResourceWarning"), pytest.mark.usefixtures("either_path")]

QUICK = {"IsolationForest": "IsolationForest -I 5", "EM": "EM -K 2", "DBSCAN": "DBSCAN -M 3"}
SCHEMES = [Scheme.parse(QUICK.get(kind.name, kind.name)) for kind in Clusterer.available() + Detector.available()]
every_scheme = pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
TABLE = random_table(0, rows=30, numeric=2, missing=0.1)


def work(scheme, data):
    """The result, once everything that a window shows of it has been made, and what it says of each row."""
    if isinstance(scheme, Clusterer):
        result = cluster(scheme, data)
        assert clustering.report(result) and clustering.key_metrics(result)
        assert clustering.sizes_table(result).column(1).sum() == len(data)
        assert len(clustering.centres_table(result)) == len(data.inputs)
        assert not scheme.takes_count or elbow(result, 3).counts[0] == 1
        answers = result.assignments
    else:
        result = find_outliers(scheme, data)
        assert anomalies.report(result)
        assert result.bars()[0].sum() == len(data)
        answers = result.scores
    assert np.isfinite(answers).all()
    assert np.isfinite(Embedding.of(result.model.space, data).coordinates).all()
    return result, answers


def ask(result, rows):
    return result.model.assign(rows) if isinstance(result, Clustering) else result.model.score_samples(rows).scores


def with_cells(j, cells, attribute=None):
    return TABLE.replace_columns({j: (attribute or TABLE.attributes[j], np.resize(cells, 30))})


AWKWARD = {
    "one row": TABLE.take([0]),
    "two rows": TABLE.take([0, 1]),
    "equal rows": TABLE.take([3] * 10),
    "one class": with_cells(4, 1),
    "no known class": with_cells(4, -1),
    "numeric class": TABLE.with_class(0),
    "no class": TABLE.with_class(None),
    "constant": with_cells(0, 0.1),
    "only a constant": with_cells(0, 0.1).select([0, 4]),
    "only labels": TABLE.select([2, 3, 4]),
    "all missing": with_cells(0, np.nan),
    "all labels missing": with_cells(3, -1),
    "no labels": with_cells(2, -1, Attribute.nominal("empty", [])),
    "one label": with_cells(2, 0, Attribute.nominal("single", ["only"])),
    "infinities": with_cells(0, [1, 2, np.inf, 3, -np.inf, 4, 5]),
    "dates": with_cells(0, 1.7e12 + 864e5 * np.arange(30), Attribute("day", Kind.DATE)),
    "names like ours": with_cells(0, np.arange(30), Attribute("Score")),
    "weights": TABLE.with_weights(np.arange(30) % 3),
}


@every_scheme
@pytest.mark.parametrize("case", AWKWARD)
def test_copes_with_awkward_tables(scheme, case):
    data = AWKWARD[case]
    if data.is_weighted and Handles.WEIGHTS not in scheme.handles:
        with pytest.raises(SaracuraError, match="weights"):
            work(scheme, data)
    else:
        assert len(ask(work(scheme, data)[0], data)) == len(data)


@every_scheme
def test_refuses_a_table_with_nothing_to_go_by(scheme):
    for data in (TABLE.take([]), TABLE.select([4]), TABLE.with_weights(np.zeros(30))):
        with pytest.raises(SaracuraError, match=scheme.name):
            scheme.fit(data)


@every_scheme
def test_the_class_strings_and_sparse_storage_change_nothing(scheme):
    rows = np.flatnonzero(TABLE.column(0)).astype(np.int32)
    sparse = TABLE.replace_columns({0: (TABLE.attributes[0], SparseColumn(30, rows, TABLE.column(0)[rows]))})
    named = TABLE.insert_column(1, Attribute("name", Kind.STRING), [None, *map(str, range(29))])
    for other in (with_cells(4, [2, 0, 1]), TABLE.select([4, 0, 1, 2, 3]), named, sparse):
        np.testing.assert_allclose(work(scheme, other)[1], work(scheme, TABLE)[1])


@every_scheme
def test_a_stored_result_treats_each_new_row_on_its_own(scheme, tmp_path):
    result, answers = work(scheme, TABLE)
    write_archive(tmp_path / "stored", "test", result)
    loaded = read_archive(tmp_path / "stored", "test", Clustering | Anomalies)
    np.testing.assert_allclose(ask(loaded, TABLE), answers)
    rows = random_table(1, rows=6, numeric=2, missing=0.2)
    flipped = replace(rows.attributes[2], labels=("b", "a")), np.array([1, 0, -1])[rows.column(2)]
    reshaped = rows.replace_columns({2: flipped}).select([3, 2, 1, 0])
    np.testing.assert_allclose([ask(loaded, reshaped.take([i]))[0] for i in range(6)], ask(result, rows))
    assert len(ask(loaded, rows.take([]))) == 0
