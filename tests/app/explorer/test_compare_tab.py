from pathlib import Path

from PySide6.QtTest import QTest

from clicks import LEFT, PATIENCE, cells, choose, settle, start
from saracura.schemes import Classifier
from saracura.storage.projects import Project, load_project, save_project
from saracura_data import SAMPLES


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
    assert second.fold_results(0, 1).tolist() == first.fold_results(0, 0).tolist()
    assert "Friedman" in tab.view.page("Over all tables").verdict.text()


def test_the_grid_takes_another_base_and_is_kept_in_a_project(explorer, qtbot, tmp_path):
    tab = explorer("glass").tab("Compare")
    tab.schemes.set_schemes(map(Classifier.parse, ["J48", "NaiveBayes"]))
    tab.options.set_paths([SAMPLES["vote"].path])
    choose(tab.options.measure, "Accuracy")
    start(qtbot, tab)
    page = tab.view.page("Grid")
    settle(qtbot, tab)
    # As in Weka's Experimenter.
    assert cells(page.table, "NaiveBayes") == ["49.45 *", "90.02 *", "(0/0/2)"]
    choose(page.base, "NaiveBayes")
    settle(qtbot, tab)
    assert cells(page.table, "J48") == ["67.58 v", "96.57 v", "(2/0/0)"]
    save_project(Project(tab.session.document, tabs={"compare": tab.state()}), tmp_path / "p.saracura")
    (kept,) = load_project(tmp_path / "p.saracura").tabs["compare"].results
    assert kept.result.grid().to_frame()["NaiveBayes"].to_list() == ["49.45 *", "90.02 *", "(0/0/2)"]


def test_the_test_follows_the_table_until_one_is_chosen(explorer, qtbot):
    tab = explorer(str(Path(__file__).parents[2] / "evaluation/studies/walk.csv")).tab("Compare")
    tab.schemes.set_schemes([Classifier.parse("REPTree")])
    settle(qtbot, tab)
    assert tab.options.mode.currentText() == "folds by time"
    assert start(qtbot, tab).experiment.fold_results(0, 0).shape[:2] == (1, 10)
    choose(tab.options.mode, "folds")
    assert start(qtbot, tab).experiment.fold_results(0, 0).shape[:2] == (10, 10)
