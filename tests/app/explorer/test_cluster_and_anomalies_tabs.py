import json
import shlex

import numpy as np
import pytest

from clicks import PATIENCE, cells, drag, press, start
from saracura.data import Dataset
from saracura.schemes import Filter
from saracura_app.main import main
from support import weka_results


def test_the_cluster_command(capsys):
    weka = weka_results("cluster")[1]
    assert main(["cluster", "weather.numeric", "--class", "none", "-s", weka["scheme"], "--elbow", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["assignments"] == weka["assignments"]
    assert answer["centres"][2] == {
        "outlook": "rainy",
        "temperature": 70.5,
        "humidity": 81.5,
        "windy": "FALSE",
        "play": "yes",
    }
    assert answer["elbow"]["squared_error"][2] == pytest.approx(10.372568257271691)


def test_the_outliers_command(capsys, tmp_path):
    lines = [f"{i % 7},{i % 5},ok" for i in range(40)]
    (tmp_path / "sales.csv").write_text("\n".join(["a,b,truth", *lines, "3,90,fraud"]))
    assert main(["outliers", str(tmp_path / "sales.csv"), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["outliers"] == [{"row": 41, "attributes": ["b"]}]
    assert np.argmax(answer["scores"]) == 40
    assert [answer[key] for key in ("outlier_class", "roc_area", "sensitivity", "specificity")] == ["fraud", 1, 1, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cluster iris --ignore height", "no attribute 'height'"),
        ("cluster iris -s DBSCAN --elbow", "no elbow"),
        ("cluster iris -s 'EM -N 0'", "0 clusters"),
        ("outliers iris --outlier-class rose", "no label 'rose'"),
        ("outliers iris --threshold high", "not a number"),
    ],
)
def test_bad_input_is_named(line, cause, capsys):
    assert main(shlex.split(line)) == 1
    assert cause in capsys.readouterr().err


def change(qtbot, window, parent, text):
    with qtbot.waitSignal(window.session.changed, timeout=PATIENCE):
        press(parent, text)
    return window.session.data


def test_a_tree_is_cut_by_dragging_and_added_to_the_data(explorer, qtbot):
    window = explorer(Dataset.from_numpy([[0.0], [1], [4], [5], [20]]))
    tab = window.tab("Cluster")
    tab.editor.enter("HierarchicalClusterer")
    assert start(qtbot, tab).assignments.tolist() == [0, 0, 0, 0, 1]
    page = tab.view.page("Dendrogram")
    height = page.plot.cut.value()
    drag(page.plot, (2, height), (2, height - 0.1), (2, 0.1))
    with qtbot.waitSignal(tab.results.changed, timeout=PATIENCE):
        press(page, "Use 3 clusters")
    page = tab.view.page("Elbow")
    qtbot.waitUntil(lambda: page.result in page.elbows, timeout=PATIENCE)
    assert page.count.maximum() == 5
    assert tab.view.page("Plot").plot.describe(-0.3, 0).startswith("Cluster 0\nRow 1")
    page = tab.view.page("Summary")
    assert cells(page.sizes, "Rows") == ["2", "2", "1"]
    for j in (1, 2):
        data = change(qtbot, window, page, "Add the cluster to the data")
        assert [data.text(row, j) for row in (0, 2, 4)] == ["cluster0", "cluster1", "cluster2"]
    window.session.apply_now(Filter.parse("Normalize"))
    with qtbot.waitSignal(window.session.failed) as refusal:
        press(page, "Add the cluster to the data")
    assert "has changed" in str(refusal.args[0])


def test_outliers_follow_the_threshold_and_are_removed_undoably(explorer, qtbot):
    x = np.array([*range(20), 100, 45], float)
    window = explorer(Dataset.from_numpy(x[:, None], ["ok"] * 20 + ["bad"] * 2))
    tab = window.tab("Anomalies")
    tab.editor.enter("InterquartileRange")
    start(qtbot, tab)
    page = tab.view.page("Outliers")
    assert cells(page.table, "Row")[:2] == ["21", "22"]
    assert (page.count, "Sensitivity 0.500" in page.metrics.text()) == (1, True)
    drag(page.histogram, (3, 1), (2, 1), (1.5, 1))
    assert (page.count, "Sensitivity 1.000" in page.metrics.text()) == (2, True)
    assert change(qtbot, window, page, "Flag outliers").column(2).tolist() == [0] * 20 + [1, 1]
    page.threshold.slider.setValue(page.threshold.slider.maximum())
    assert page.count == 0
    page.threshold.edit.enter("2,9")
    assert change(qtbot, window, page, "Remove outliers").column(0).max() == 45
    window.session.undo()
    assert len(window.session.data) == 22
