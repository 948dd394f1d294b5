import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import silhouette_samples

import saracura
from saracura.compute.jit import compiling
from saracura.data import Attribute, Dataset
from saracura.distance.space import FeatureSpace
from saracura.history import Document
from saracura.reports.clustering import notes, report
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from saracura.schemes.families.clusterer import Clusterer
from saracura.tasks.clustering import ClassesToClusters, cluster, elbow, with_count
from saracura.tasks.projection import Embedding
from support import random_table, sample, weka_results

GENERATED = list(map(json.loads, Path(__file__).with_name("k_means_weka.jsonl").read_text().splitlines()))


def blobs(rows=300, groups=3, missing=0.0, labels=(), whole=False):
    """Groups eight standard deviations apart, with nominal attributes of pure noise. The class is the group."""
    random = np.random.default_rng(0)
    group = random.integers(groups, size=rows)
    x = random.normal(size=(rows, 3)) + 8 * np.eye(3)[group]
    x[random.random(x.shape) < missing] = np.nan
    attributes = [*map(Attribute, "xyz"), *(Attribute.nominal(f"n{size}", "abcde"[:size]) for size in labels)]
    columns = [*(x.round() if whole else x).T, *(random.integers(size, size=rows) for size in labels)]
    return Dataset.build([*attributes, Attribute.nominal("group", "pqr")], [*columns, group])


def scaled(data):
    x = data.to_numpy()[0]
    return (x - x.min(axis=0)) / np.ptp(x, axis=0)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("weka", weka_results("cluster"), ids=lambda weka: weka["data"])
def test_k_means_gives_wekas_clusters_and_text(weka, compiled):
    with compiling(compiled):
        model = Clusterer.parse(weka["scheme"]).fit(sample(weka["data"]).with_class(None))
    assert model.assignments.tolist() == weka["assignments"]
    assert model.describe() == weka["model"]


def test_k_means_agrees_with_weka_on_awkward_tables():
    for weka in GENERATED:
        data = random_table(**weka["table"]).with_class(None)
        with compiling(True):
            result = cluster(weka["scheme"], data)
        assert "".join(f"{k:x}" for k in result.assignments) == weka["assignments"], weka
        assert result.model.iterations == weka["iterations"]
        assert result.model.squared_error == pytest.approx(weka["error"])


def test_threads_change_nothing(monkeypatch):
    data = random_table(0, rows=1000, missing=0.1, weighted=True)
    with compiling(True):
        alone = cluster("SimpleKMeans -N 4", data).model
        monkeypatch.setattr("saracura.compute.jobs.MANY_CELLS", 0)
        assert cluster("SimpleKMeans -N 4", data).model.describe() == alone.describe()


@pytest.mark.parametrize(
    "line",
    [
        "weka.clusterers.SimpleKMeans -init 0 -max-candidates 100 -periodic-pruning 10000 -min-density 2.0 -t1 -1.25 "
        '-t2 -1.0 -N 2 -A "weka.core.EuclideanDistance -R first-last" -I 500 -num-slots 1 -S 10',
        "weka.clusterers.EM -I 100 -N -1 -X 10 -max -1 -ll-cv 1.0E-6 -ll-iter 1.0E-6 -M 1.0E-6 -K 10 -num-slots 1 "
        "-S 100",
        'weka.clusterers.HierarchicalClusterer -N 2 -L SINGLE -P -A "weka.core.EuclideanDistance -R first-last"',
    ],
)
def test_wekas_lines_paste(line):
    scheme = Clusterer.parse(line)
    assert scheme == type(scheme)()


def test_the_class_is_left_out_and_checked_as_in_weka():
    text = report(cluster("SimpleKMeans -N 4", sample("iris")))
    assert "  0  0  0 50 | Iris-setosa\n 23 27  0  0 | Iris-versicolor\n 19  2 29  0 | Iris-virginica\n" in text
    assert "Cluster 0 <-- No class\nCluster 1 <-- Iris-versicolor\nCluster 2 <-- Iris-virginica\n" in text
    assert "Incorrectly clustered instances :\t44.0\t 29.3333 %" in text


def test_many_clusters_are_paired_with_their_classes():
    classes = np.repeat(np.arange(9), 5)
    data = Dataset.build([Attribute.nominal("class", "abcdefghi")], [classes])
    assignments = (classes + 2) % 9
    assignments[:2] = 5, -1
    table = ClassesToClusters.of(data, assignments, 10)
    assert (table.classes.tolist(), table.incorrect) == ([7, 8, 0, 1, 2, 3, 4, 5, 6, -1], 2)


def test_ignoring_attributes_is_like_removing_them():
    iris = sample("iris")
    ignoring, removed = cluster("SimpleKMeans", iris, "1,sepalwidth"), cluster("SimpleKMeans", iris.select([2, 3, 4]))
    assert ignoring.model.describe() == removed.model.describe()
    with pytest.raises(SaracuraError, match="neither the class nor ignored"):
        cluster("SimpleKMeans", iris, "first-last")


def test_silhouettes_are_scikit_learns():
    result = cluster("SimpleKMeans -N 5", sample("glass"))
    widths = silhouette_samples(scaled(result.data), result.assignments)
    assert result.silhouette == pytest.approx(widths.mean())
    assert result.silhouettes == pytest.approx([widths[result.assignments == k].mean() for k in range(5)])


def test_points_lie_as_far_apart_as_their_rows():
    data = random_table(0, rows=20, nominal=3, missing=0.1)
    space = FeatureSpace.of(data)
    values, points = space.values(data), space.points(space.values(data))
    expected = np.linalg.norm(points[:, None] - points, axis=2)
    np.testing.assert_allclose(space.distance.pairwise(values, values), expected, atol=1e-6)


def test_two_components_keep_the_distances_of_two_attributes():
    data = sample("iris.2D")
    places, x = Embedding.of(FeatureSpace.of(data), data).coordinates.T, scaled(data)
    np.testing.assert_allclose(np.linalg.norm(places - places[0], axis=1), np.linalg.norm(x - x[0], axis=1), atol=1e-12)


@pytest.mark.parametrize("scheme", ["EM", "HierarchicalClusterer -L WARD"])
def test_the_elbow_is_at_the_true_number(scheme):
    curve = elbow(cluster(scheme, blobs()), 6)
    assert curve.counts[np.nanargmax(curve.silhouettes)] == 3
    assert curve.squared_errors[0] == pytest.approx(scaled(blobs()).var(axis=0).sum() * 300)


@pytest.mark.parametrize("options", [{}, {"missing": 0.15}, {"labels": (2, 3, 5)}, {"whole": True}], ids=str)
@pytest.mark.parametrize("groups", [1, 3])
def test_em_finds_how_many_groups_there_are(groups, options):
    result = cluster("EM", blobs(600, groups, **options))
    assert result.model.n_clusters == groups
    assert result.by_class.incorrect <= (40 if "missing" in options else 0)


def test_em_reports_each_groups_mean_and_spread():
    data = blobs()
    lines = re.search(r"\nx *\n  mean(.*)\n  std. dev.(.*)", cluster("EM -N 3", data).model.describe()).groups()
    expected = sorted((part.mean(), part.std()) for part in (data.column(0)[data.target == k] for k in range(3)))
    found = sorted(zip(*(map(float, line.split()) for line in lines), strict=True))
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("link", ["single", "complete", "average", "ward"])
def test_every_cut_is_scipys(link):
    data = random_table(3, rows=40, nominal=0, decimals=6)
    result, steps = cluster(f"HierarchicalClusterer -L {link}", data), linkage(scaled(data), link)
    for count in (1, 2, 7, 40):
        ours, theirs = with_count(result, count).assignments, fcluster(steps, count, "maxclust")
        assert len(set(ours)) == len(set(zip(ours, theirs, strict=True))) == count
        assert result.model.tree.count_at(result.model.tree.height_for(count)) == count


def test_equal_rows_are_never_parted():
    result = cluster("HierarchicalClusterer -N 3", Dataset.from_numpy([[0.0], [1], [0], [1]]))
    assert result.assignments.tolist() == [0, 1, 0, 1]
    assert notes(result) == ["Only 2 of the 3 clusters have rows."]


def test_dbscan_follows_rings_and_leaves_noise():
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    data = Dataset.from_numpy(np.vstack([ring[::2], 2 * ring, [[0, 0]]]))
    for scheme in ("DBSCAN", "DBSCAN -E 0.1"):
        assert cluster(scheme, data).assignments.tolist() == [0] * 100 + [1] * 200 + [-1]
    added = (
        Filter.parse("AddCluster -W DBSCAN")
        .fit_transform(data)
        .transform.apply(Dataset.from_numpy([[2.0, 0], [1.5, 0]]))
    )
    assert [added.text(row, 2) for row in range(2)] == ["cluster2", "noise"]


@pytest.mark.parametrize(("scheme", "rows"), [("HierarchicalClusterer", 15_001), ("DBSCAN -E 0.9", 40_000)])
def test_too_many_pairs_are_refused_with_a_sample_that_is_not(scheme, rows):
    data = Dataset.from_numpy(np.random.default_rng(0).random((rows, 2)))
    with pytest.raises(SaracuraError, match="Take a sample") as refusal:
        cluster(scheme, data)
    assert 1000 < len(Filter.parse(refusal.value.fix.filter).apply(data)) <= 15_000


def test_add_cluster_is_wekas():
    added = Filter.parse("AddCluster").apply(sample("weather.numeric"))
    assert added.attributes[-1] == Attribute.nominal("cluster", ["cluster1", "cluster2"])
    assert added.column(5).tolist() == [0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1]
    assert added.class_attribute.name == "play"


def test_a_model_on_the_cluster_labels_raw_rows():
    iris = sample("iris")
    document = Document(iris).apply(Filter.parse('AddCluster -W "SimpleKMeans -N 3" -I 1,2'))
    model = saracura.train("OneR", document.apply(Filter.parse("Remove -R 1-4")))
    predicted = model.predict(iris.select([3, 2])).values
    assert np.count_nonzero(predicted != iris.target) == cluster("SimpleKMeans -N 3", iris, "1,2").by_class.incorrect


def test_each_differing_label_adds_one_to_a_squared_distance():
    random = np.random.default_rng(0)
    labelled = [Attribute.nominal(f"n{j}", "abcd"[: 2 + j % 3]) for j in range(300)]
    codes = np.array([random.integers(len(each.labels), size=12) for each in labelled])
    numbers = np.linspace(0, 1, 12)
    data = Dataset.build([Attribute("x"), *labelled], [numbers, *codes]).with_class(None)
    space = FeatureSpace.of(data)
    expected = np.square(numbers[:, None] - numbers) + (codes[:, :, None] != codes[:, None]).sum(axis=0)
    assert space.distance.pairwise(space.values(data), space.values(data)) == pytest.approx(np.sqrt(expected))
