"""The Preprocess tab, used as a person would."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QInputDialog

from saracura.data import Attribute, Dataset, Kind
from saracura.history.edits.attributes import RenameAttribute
from saracura.schemes import Filter
from saracura_app.explorer.preprocess.step_list import StepList
from saracura_app.widgets import files
from saracura_app.widgets.forms.editors import attributes as editor_attributes
from saracura_app.widgets.forms.editors import labels
from saracura_app.widgets.tables.attribute_list import AttributeList
from support import random_table, sample

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def tab(explorer):
    return explorer(sample("iris")).tab("Preprocess")


def names(tab):
    return list(tab.session.data.positions)


def cells(table):
    return [[table.model.text(i, j) for j in range(table.model.columnCount())] for i in range(table.model.rowCount())]


def steps(tab):
    return [tab.steps.view.topLevelItem(i).text(0) for i in range(tab.steps.view.topLevelItemCount())]


def click_row(qtbot, view, row, column=0, at=None):
    area = view.visualRect(view.model().index(row, column))
    qtbot.mouseClick(view.viewport(), LEFT, pos=area.center() if at is None else QPoint(at, area.center().y()))


def apply(qtbot, tab, text):
    tab.filter.editor.enter(text)
    qtbot.mouseClick(tab.filter.run_bar.start_button, LEFT)
    qtbot.waitUntil(lambda: not tab.session.runner.is_busy, timeout=30_000)


def test_shows_wekas_figures_of_the_selected_attribute(tab, qtbot):
    assert (tab.relation.text(), tab.facts.text()) == ("iris", "150 rows  ·  5 attributes")
    assert [each.text() for each in tab.detail.facts.values()] == ["Numeric", "0", "35", "9 (6%)"]
    assert dict(cells(tab.detail.table)) == {"Minimum": "4.3", "Maximum": "7.9", "Mean": "5.843", "StdDev": "0.828"}
    click_row(qtbot, tab.attributes.list.view, 4, 1)
    assert cells(tab.detail.table)[0] == ["1", "Iris-setosa", "50"]


def test_the_histogram_follows_the_class(tab):
    plot = tab.detail.plot
    assert [key.text for key in plot.legend.keys] == ["Iris-setosa", "Iris-versicolor", "Iris-virginica"]
    assert plot.describe(4.4, 1) == "sepallength: 4 to under 4.5\n4 rows\nIris-setosa: 4 (100%)"
    tab.class_menu.menu.setCurrentIndex(0)
    tab.class_menu.menu.activated.emit(0)
    assert not plot.legend.keys
    assert steps(tab) == ["As opened", "No class"]


def test_ticks_by_mouse_key_pattern_and_search(tab, qtbot):
    attributes = tab.attributes.list
    click_row(qtbot, attributes.view, 1, at=10)
    click_row(qtbot, attributes.view, 3, 1)
    qtbot.keyClick(attributes.view, Qt.Key.Key_Space)
    assert attributes.ticked == [1, 3]
    attributes.tick_matching("sepal.*")
    attributes.invert()
    assert attributes.ticked == [2, 3, 4]
    attributes.search.setText("WIDTH")
    attributes.invert()
    assert attributes.ticked == [1, 2, 4]


def test_removes_the_ticked_and_undoes(tab, qtbot):
    tab.attributes.list.tick_matching("sepal.*")
    tab.attributes.list.go_to(3)
    qtbot.mouseClick(tab.attributes.remove_button, LEFT)
    assert names(tab) == ["petallength", "petalwidth", "class"]
    assert (tab.detail.name.text(), tab.attributes.list.ticked) == ("petalwidth", [])
    qtbot.mouseClick(tab.steps.undo_button, LEFT)
    assert (len(names(tab)), len(steps(tab))) == (5, 2)
    click_row(qtbot, tab.steps.view, 1)
    assert len(names(tab)) == 3


def test_renames_and_moves(tab, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (" <b>length</b> ", True))
    tab.attributes.ask_name()
    tab.attributes.list.dragged.emit(0, 3)
    assert names(tab)[:3] == ["sepalwidth", "petallength", "<b>length</b>"]
    assert tab.detail.name.text() == "<b>length</b>"


def test_a_change_of_type_asks_before_it_loses_values(explorer, qtbot, monkeypatch):
    data = Dataset.build([Attribute.nominal("size", ["1.5", "big"])], [[0, 1]])
    tab, questions = explorer(data).tab("Preprocess"), []
    monkeypatch.setattr(files, "ask", lambda _, question, answers: questions.append(question) or True)
    with qtbot.waitSignal(tab.session.changed, timeout=30_000):
        tab.attributes.retype(Kind.NUMERIC)
    assert "big" in questions[0]
    np.testing.assert_array_equal(tab.session.data.column(0), [1.5, np.nan])


def test_edits_in_the_table_become_steps(tab):
    def edit():
        dialog = QApplication.activeModalWidget()
        dialog.sheet.apply(RenameAttribute("class", "species"))
        dialog.accept()

    QTimer.singleShot(0, edit)
    tab.edit()
    assert (names(tab)[-1], steps(tab)[-1]) == ("species", "Rename 'class' to 'species'")


def test_stop_leaves_the_table_as_it_was(tab, qtbot):
    qtbot.mouseClick(tab.filter.run_bar.start_button, LEFT)
    qtbot.mouseClick(tab.filter.run_bar.stop_button, LEFT)
    apply(qtbot, tab, "Randomize")
    assert steps(tab) == ["As opened", "Randomize -S 42"]


def test_applies_filters_and_marks_those_that_folds_refit(tab, qtbot):
    apply(qtbot, tab, "Normalize")
    assert dict(cells(tab.detail.table))["Maximum"] == "1"
    assert tab.steps.note.isHidden()
    apply(qtbot, tab, "supervised.Discretize")
    assert [text.startswith("↻") for text in steps(tab)] == [False, False, True]
    assert tab.steps.note.isVisible()
    apply(qtbot, tab, "Remove -R 9")
    assert "no attribute '9'" in tab.filter.notice.text
    assert len(steps(tab)) == 3


def test_says_why_a_filter_cannot_be_applied(explorer):
    tab = explorer(sample("cpu")).tab("Preprocess")
    tab.filter.editor.enter("supervised.Discretize")
    assert "needs a nominal class" in tab.filter.notice.text
    assert not tab.filter.run_bar.start_button.isEnabled()


def test_a_small_histogram_leads_to_the_large_one_and_they_export(tab, qtbot, tmp_path):
    tab.pages.setCurrentIndex(1)
    tab.gallery.save(tmp_path / "all.svg")
    qtbot.waitUntil((tmp_path / "all.svg").exists)
    assert all(text in (tmp_path / "all.svg").read_text() for text in ("petalwidth", "Iris-virginica"))
    click_row(qtbot, tab.gallery.view, 2)
    assert (tab.pages.currentIndex(), tab.detail.name.text()) == (0, "petallength")


def test_a_long_table_is_counted_away_from_the_window(explorer, qtbot):
    tab = explorer(random_table(1, rows=30_000)).tab("Preprocess")
    for j in range(5):
        tab.attributes.list.go_to(j)
    qtbot.waitUntil(lambda: tab.detail.name.text() == "n1")
    assert sum(int(row[2]) for row in cells(tab.detail.table)) == 30_000
    tab.pages.setCurrentIndex(1)
    qtbot.waitUntil(lambda: tab.gallery.model.histogram(0) is not None)
    assert tab.gallery.model.histogram(0).heights.sum() == 30_000


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_shows_every_kind_of_awkward_attribute(explorer, rows):
    attributes = [Attribute("when", Kind.DATE), Attribute("who", Kind.STRING), Attribute.nominal("none", [])]
    columns = [[0, 864e6, np.nan], np.array(["a", None, "a"], object), [-1] * 3, [np.nan] * 3, [1e300, -np.inf, 0.1]]
    data = Dataset.build([*attributes, Attribute("gaps"), Attribute("huge")], columns, weights=[0, 1, 2])
    tab = explorer(data.with_class(2).take(range(rows))).tab("Preprocess")
    for j, attribute in enumerate(data.attributes):
        tab.attributes.list.go_to(j)
        assert tab.detail.name.text() == attribute.name
        assert not tab.grab().isNull()
    tab.pages.setCurrentIndex(1)
    assert not tab.grab().isNull()


def test_an_options_attributes_can_be_ticked(tab):
    def tick():
        dialog = QApplication.activeModalWidget()
        attributes = dialog.findChild(AttributeList)
        attributes.tick([*attributes.ticked, 3])
        dialog.accept()

    QTimer.singleShot(0, tick)
    assert editor_attributes.edit("first", tab.session.data, None, tab) == "sepallength,petalwidth"


def test_labels_to_remove_are_ticked_in_a_list_and_the_step_names_them(explorer, qtbot):
    def tick():
        dialog = QApplication.activeModalWidget()
        assert [dialog.list.item(k).text() for k in range(2)] == ["0", "1"]
        dialog.list.item(0).setCheckState(Qt.CheckState.Unchecked)
        dialog.list.item(1).setCheckState(Qt.CheckState.Checked)
        dialog.accept()

    tab = explorer(Dataset.build([Attribute.nominal("died", "01")], [[0, 0, 0, 1]])).tab("Preprocess")
    scheme = Filter.parse("RemoveWithValues -L 1")
    QTimer.singleShot(0, tick)
    tab.session.apply_now(replace(scheme, labels=labels.edit("1", tab.session.data, scheme, tab)))
    assert tab.session.data.target.tolist() == [0, 0, 0]
    steps = tab.findChild(StepList).view
    qtbot.waitUntil(lambda: steps.topLevelItemCount() == 2)
    assert steps.topLevelItem(1).text(0) == "Removes the rows in which 'died' is '1'."
