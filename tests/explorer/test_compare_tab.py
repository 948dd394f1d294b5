from PySide6.QtTest import QTest

import saracura
from clicks import LEFT, PATIENCE, cells, labels, press, start
from saracura.schemes import Classifier
from saracura_app.plots.comparison import PICTURES
from saracura_app.widgets import files
from saracura_data import SAMPLES


def test_the_thesis_by_clicking(explorer, qtbot, tmp_path, monkeypatch):
    window = explorer("yeast-cell-cycle")
    tab = window.tab("Compare")
    tab.schemes.use_thesis()
    start(qtbot, tab)
    verdicts = tab.view.page("Verdicts")
    qtbot.waitUntil(lambda: "NaiveBayes is better than IBk -K 1." in labels(verdicts))
    for button, name in (("Export the folds…", "folds.arff"), ("Export a report…", "report.html")):
        monkeypatch.setattr(files, "ask_save", lambda *_, name=name: tmp_path / name)
        with qtbot.waitSignal(window.session.said, timeout=PATIENCE):
            press(verdicts, button)
    assert len(saracura.read(tmp_path / "folds.arff")) == 6 * 10 * 10
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<img") == page.count('src="data:') == 3 + 5 + 2 * 10
    assert cells(tab.view.page("Figures").means, "Mean")[2] == "29.33"  # Weka: 2,346 errors in 8,000
    plots = tab.view.page("Plots")
    for index in range(len(PICTURES)):
        plots.kind.setCurrentIndex(index)
        plots.kind.activated.emit(index)
        assert plots.plot.item.items
    tests = tab.view.page("Classical tests").table
    qtbot.waitUntil(lambda: tests.model.rowCount() == 40, timeout=PATIENCE)


def test_work_is_kept_after_stop_and_on_adding_a_scheme(explorer, qtbot):
    tab = explorer("iris").tab("Compare")
    tab.options.runs.enter("1000")
    tab.start()
    qtbot.waitUntil(lambda: len(tab._kept) >= 6, timeout=PATIENCE)
    QTest.mouseClick(tab.run_bar.stop_button, LEFT)
    qtbot.waitUntil(lambda: len(tab.results.entries) == 1, timeout=PATIENCE)
    assert "of 3,000 runs have finished" in tab.view.notes.text

    tab.options.runs.enter("2")
    tab.options.measure.setCurrentText("Seconds")
    first = start(qtbot, tab).experiment
    tab.schemes.set_schemes([Classifier.parse("OneR"), *tab.schemes.schemes])
    tab.options.set_paths([SAMPLES["tempo"].path])
    second = start(qtbot, tab).experiment
    # Times never repeat, so equal ones were not measured again.
    assert second.figures(0, 1).tolist() == first.figures(0, 0).tolist()
    assert "Friedman" in tab.view.page("Over all tables").verdict.text()
