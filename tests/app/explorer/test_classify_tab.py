import os
import signal
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from clicks import LEFT, PATIENCE, begin, cells, choose_scheme, click_cell, labels, press, start, turn_to
from saracura.compute.jobs import Job


def classify(qtbot, window, scheme):
    tab = window.tab("Classify")
    tab.editor.enter(scheme)
    start(qtbot, tab)
    return tab


def test_a_new_user_gets_wekas_tree(desktop, qtbot):
    window = begin(qtbot, "iris")
    tab = turn_to(window, "Classify")
    choose_scheme(tab.editor, "J48")
    start(qtbot, tab)
    summary = tab.view.page("Summary")
    qtbot.waitUntil(lambda: "144 of 150" in labels(summary))
    assert "petalwidth <= 0.6: Iris-setosa (50.0)" in summary.model.text
    assert "Saracura" in window.windowTitle()

    click_cell(summary.matrix, 1, 3)
    assert cells(summary.rows, "Actual") == ["Iris-versicolor"] * 3
    assert cells(summary.rows, "Predicted") == ["Iris-virginica"] * 3


def test_the_form_and_the_option_string_follow_each_other(explorer):
    tab = explorer("iris").tab("Classify")
    tab.editor.enter("weka.classifiers.trees.J48 -M 7")
    (confidence,) = (each for each in tab.editor.findChildren(QLineEdit) if each.text() == "0.25")
    confidence.selectAll()
    QTest.keyClicks(confidence, "0,4")
    assert tab.editor.line.text() == "J48 -C 0.4 -M 7"
    QTest.keyClicks(confidence, "x")
    assert "must be a number" in tab.notice.text
    assert not tab.run_bar.start_button.isEnabled()


def test_stop_ends_a_run_and_the_next_start_works(explorer, qtbot):
    tab = explorer("iris").tab("Classify")
    tab.run(Job(time.sleep, 600))
    QTest.mouseClick(tab.run_bar.stop_button, LEFT)
    assert not tab.runner.is_busy
    assert start(qtbot, tab).figures()["correct"] == 50


def test_a_killed_worker_gives_a_message_and_costs_no_data(explorer, qtbot):
    window = explorer("iris")
    tab = window.tab("Classify")
    tab.run(Job(time.sleep, 600))
    os.kill(tab.runner.pid, signal.SIGKILL)
    qtbot.waitUntil(lambda: "ended unexpectedly" in tab.notice.text, timeout=PATIENCE)
    assert start(qtbot, tab).figures()["total"] == len(window.session.data) == 150


def test_a_numeric_class_is_explained_and_cured_in_one_click(explorer, qtbot, tmp_path):
    (tmp_path / "shop.csv").write_text("milk,returned\n" + "1,1\n0,0\n" * 9 + "2,2\n" * 2)
    window = explorer(tmp_path / "shop.csv")
    tab = window.tab("Classify")
    tab.editor.enter("J48")
    assert "J48 needs a nominal class" in tab.notice.text
    QApplication.processEvents()
    press(tab.notice, "Convert 'returned' to nominal")
    qtbot.waitUntil(tab.run_bar.start_button.isEnabled, timeout=PATIENCE)
    assert start(qtbot, tab).figures()["total"] == 20


def test_bad_input_gives_a_message_and_leaves_the_data(explorer, qtbot, tmp_path):
    window = explorer("tempo")
    window.session.open(tmp_path / "absent.arff")
    qtbot.waitUntil(lambda: "no such file" in window.bars.error.text, timeout=PATIENCE)
    tab = window.tab("Classify")
    tab.options.folds.enter("15")
    tab.start()
    qtbot.waitUntil(lambda: "more folds (15) than rows (14)" in tab.notice.text, timeout=PATIENCE)


def test_a_typed_row_is_predicted_at_once(explorer, qtbot):
    tab = classify(qtbot, explorer("tempo"), "J48")
    page = tab.view.page("Try a row")
    page.editors["Dia"].setCurrentText("Ensolarado")
    page.editors["Umidade"].setCurrentText("Alta")
    qtbot.waitUntil(lambda: page.answer.text() == "Não", timeout=PATIENCE)


def test_the_threshold_moves_the_matrix(explorer, qtbot):
    tab = classify(qtbot, explorer("diabetes"), "NaiveBayes")
    page = tab.view.page("Curves")
    qtbot.waitUntil(lambda: page.matrix.model.rowCount() == 2)
    assert (cells(page.matrix, "Accepted"), cells(page.matrix, "Rejected")) == (["164", "78"], ["104", "422"])
    page.slider.setValue(0)
    assert cells(page.matrix, "Accepted") == ["268", "500"]


def test_several_results_stand_side_by_side_and_settings_come_back(explorer, qtbot):
    window = explorer("iris")
    classify(qtbot, window, "OneR")
    tab = classify(qtbot, window, "J48")
    blank = tab.results.view.viewport()
    QTest.mouseClick(blank, LEFT, pos=blank.rect().bottomRight())
    assert len(tab.results.selected) == 1
    tab.results.view.selectAll()
    table = tab.view.page("Side by side").table
    assert cells(table, "Correct %") == ["92.00", "96.00"]
    table.view.horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
    table.copy()
    qtbot.waitUntil(lambda: QApplication.clipboard().text().splitlines()[1:2] != [])
    assert QApplication.clipboard().text().splitlines()[1].startswith("J48")
    tab.restore(tab.results.entries[0].result)
    assert tab.editor.line.text() == "OneR -B 6"


@pytest.mark.parametrize(("name", "scheme"), [("labor", "J48"), ("cpu", "IBk")])
def test_every_page_opens_and_its_plot_exports(explorer, qtbot, tmp_path, name, scheme):
    tab = classify(qtbot, explorer(name), scheme)
    for title in tab.view.titles:
        assert not tab.view.page(title).grab().isNull()
    for suffix, start_of_file in ((".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")):
        tab.view.page("Errors").plot.export(tmp_path / f"errors{suffix}").run()
        assert (tmp_path / f"errors{suffix}").read_bytes().startswith(start_of_file)
