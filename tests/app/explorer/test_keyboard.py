"""The Explorer without a mouse, and its help."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from clicks import LEFT, cells, pick, settle, type_in
from saracura.data import Attribute
from saracura_app import theme
from saracura_app.shell.manual import open_manual
from saracura_app.widgets.basics import slider
from support import sample


def key(name, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{name}"), modifier)
    return QApplication.focusWidget().accessibleName() or QApplication.focusWidget().text()


def test_tab_follows_the_layout_and_keys_press_and_sort(explorer, qtbot):
    window = explorer(sample("tempo"))
    tab = window.tab("Classify")
    tab.editor.enter("OneR")
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.wait(10)
    window.tab_bar.setFocus()
    assert [key("Tab") for _ in range(10)] == [
        *("Choose", "Option string", "Bucket size", "More options…", "Set…", "Cross-validation", "Folds"),
        *("Percentage for training", "Class", "Start"),
    ]
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    settle(qtbot, tab)
    table = tab.view.page("Predictions").table
    table.view.setFocus()
    table.view.setCurrentIndex(table.model.index(0, 0))
    key("Down", Qt.KeyboardModifier.AltModifier)
    assert cells(table, "Row")[:2] == ["14", "13"]
    tab.results.view.setFocus()
    QTest.keyClick(tab.results.view, Qt.Key.Key_F10, Qt.KeyboardModifier.ShiftModifier)
    assert QApplication.activePopupWidget().actions()[-1].text() == "Delete"
    QApplication.activePopupWidget().close()


def test_help_opens_at_the_tab_in_view_and_can_be_searched(explorer):
    window = explorer(sample("tempo"))
    window.tab("Associate")
    pick(window, "Help", "Help on this page")
    manual = open_manual()
    assert manual.text.toPlainText().startswith("Association rules")
    type_in(manual.search, "prune BOTH")
    assert manual.pages.currentItem().text() == "Trees and rules"
    assert manual.text.textCursor().selectedText() == "Prune both"


def test_a_slider_comes_to_a_click(desktop):
    bar = slider("Threshold", 0, 100, 0, lambda: None)
    bar.resize(216, 20)
    QTest.mouseClick(bar, LEFT, pos=QPoint(158, 10))
    assert bar.value() == 75


def test_no_two_classes_share_a_colour(desktop):
    colours = theme.class_colours(Attribute.nominal("class", map(str, range(100))))
    assert len({colour.name() for colour in colours}) == 100
