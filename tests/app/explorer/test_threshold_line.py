"""The line in the histogram of scores stands at the threshold, even beyond every score."""

import numpy as np
import pytest

from saracura.data import Dataset
from saracura.tasks.anomalies import find_outliers
from saracura_app.explorer.anomalies.ranking import RankingPage


def show(explorer, qtbot, detector, values):
    data = Dataset.from_numpy(np.array(values, float)[:, None], ["ok"] * len(values))
    page = RankingPage(explorer(data).session)
    qtbot.addWidget(page)
    page.display(find_outliers(detector, data))
    return page


@pytest.mark.parametrize(("detector", "default"), [("LOF", 2), ("IsolationForest", 0.6), ("InterquartileRange", 3)])
def test_the_line_is_in_view_at_the_threshold(explorer, qtbot, detector, default):
    page = show(explorer, qtbot, detector, range(60))
    for threshold in (default, 40, -1):
        if threshold != default:
            page.threshold.set_value(threshold)
        left, right = page.histogram.item.viewRange()[0]
        assert left < page.histogram.cut.value() == threshold < right


def test_the_last_bar_is_marked_while_it_holds_an_outlier(explorer, qtbot):
    page = show(explorer, qtbot, "InterquartileRange", [*range(60), 10_000])
    for threshold, count in ((100, 1), (1000, 0)):
        page.threshold.set_value(threshold)
        bars = page.histogram._above.opts
        assert np.count_nonzero((bars["x1"] - bars["x0"]) * bars["y1"]) == page.count == count
