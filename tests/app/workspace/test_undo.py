"""Undo takes back steps and deletions of results, in the order in which they were done."""

import pytest

from clicks import PATIENCE, start
from saracura.history.edits.rows import InsertRows
from saracura.schemes import Filter
from saracura_app.boundary.window import open_boundary
from saracura_app.explorer.pages import Entry
from saracura_app.viewer.window import open_viewer


def undo_and_redo(window):
    (edit,) = (each for each in window.menuBar().actions() if each.text() == "&Edit")
    return edit.menu().actions()[:2]


def delete(results, *indexes):
    results.view.clearSelection()
    for index in indexes:
        results.view.topLevelItem(index).setSelected(True)
    results.delete()


@pytest.fixture
def window(explorer):
    return explorer("iris")


@pytest.fixture
def results(window, qtbot):
    """The Classify tab's list, with the results a, b, c and d."""
    tab = window.tab("Classify")
    start(qtbot, tab)
    (entry,) = tab.results.entries
    tab.results.add(*(Entry(**vars(entry) | {"headline": name}) for name in "abcd"))
    delete(tab.results, 0)
    window.session.undo_stack.clear()
    return tab.results


def state(window, results):
    shown = "".join(results.view.topLevelItem(i).text(2) for i in range(results.view.topLevelItemCount()))
    assert shown == "".join(entry.headline for entry in results.entries)
    return len(window.session.data.attributes), shown


@pytest.mark.parametrize("title", ["Classify", "Cluster", "Associate", "Select attributes", "Anomalies", "Compare"])
def test_undo_brings_back_a_deleted_result_and_leaves_the_filter(explorer, qtbot, title):
    window = explorer("weather.nominal")
    window.session.apply_now(Filter.parse("Remove -R 2"))
    tab = window.tab(title)
    result, (undo, redo) = start(qtbot, tab), undo_and_redo(window)
    tab.results.delete()
    window.tab("Preprocess")
    assert undo.text().startswith("&Undo: Delete the result") and undo.text().endswith(f"in {title}")
    undo.trigger()
    assert [each.result for each in tab.results.selected] == [result] and len(window.session.data.attributes) == 4
    assert window.statusBar().currentMessage().startswith("Undone: Delete the result")
    redo.trigger()
    assert tab.results.entries == []


def test_steps_and_deletions_are_undone_and_redone_in_order(window, results):
    undo, redo = undo_and_redo(window)
    delete(results, 0, 2)
    window.session.apply_now(Filter.parse("Remove -R 1"))
    delete(results, 1)
    window.session.apply_now(Filter.parse("Remove -R 2"))
    states = [(5, "abcd"), (5, "bd"), (4, "bd"), (4, "b"), (3, "b")]
    assert undo.text() == "&Undo: Remove -R 2"
    for expected in states[-2::-1]:
        undo.trigger()
        assert state(window, results) == expected
    assert not undo.isEnabled() and redo.text() == "&Redo: Delete 2 results in Classify"
    for expected in states[1:]:
        redo.trigger()
        assert state(window, results) == expected
    assert not redo.isEnabled() and window.statusBar().currentMessage() == "Redone: Remove -R 2"


def test_a_deletion_stays_behind_later_steps_when_earlier_ones_are_replaced(window, results):
    undo, redo = undo_and_redo(window)
    window.session.apply_now(Filter.parse("Remove -R 1"))
    delete(results, 0)
    window.session.go_to(0)
    window.session.apply_now(Filter.parse("Remove -R 1-2"))
    undo.trigger()
    assert state(window, results) == (5, "bcd")
    undo.trigger()
    assert state(window, results) == (5, "abcd")
    window.session.apply_now(Filter.parse("Remove -R 1"))
    assert not redo.isEnabled()


def test_a_deletion_outlives_its_table_but_not_its_list(window, results, qtbot, tmp_path):
    undo, redo = undo_and_redo(window)
    delete(results, 1)
    with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
        window.session.open("weather.nominal")
    undo.trigger()
    assert state(window, results) == (5, "abcd")
    redo.trigger()
    with qtbot.waitSignal(window.session.saved, timeout=PATIENCE):
        window.projects.save_to(tmp_path / "work.saracura")
    with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
        window.projects.open(tmp_path / "work.saracura")
    assert not undo.isEnabled()


def test_the_other_windows_name_what_undo_takes_back(desktop, qtbot):
    viewer, boundary, step = open_viewer(["iris"]), open_boundary(), InsertRows(0)
    qtbot.waitUntil(lambda: viewer.sheet is not None, timeout=PATIENCE)
    for window, session in ((viewer, viewer.sheet.session), (boundary, boundary.session)):
        session.apply_now(step)
        assert [each.text() for each in undo_and_redo(window)] == [f"&Undo: {step.describe()}", "&Redo"]
