"""Using the windows as a person does."""

from unittest.mock import patch

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QMainWindow

from saracura_app.explorer.window import open_explorer
from saracura_app.workspace.runner import Runner

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 120_000


def begin(qtbot, name):
    """Open the Explorer, and click a sample."""
    window = open_explorer()
    with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
        QTest.mouseClick(window.start_page.samples[name], LEFT)
    return window


def turn_to(parent, title):
    """Click a tab of the Explorer or a page of a result, and give it."""
    is_window = isinstance(parent, QMainWindow)
    turn(parent.tab_bar if is_window else parent.bar, title)
    QApplication.processEvents()
    return parent.tabs.currentWidget() if is_window else parent.current


def field(parent, name):
    """The one visible box with this name."""
    QApplication.processEvents()
    (found,) = (each for each in parent.findChildren(QLineEdit) if each.accessibleName() == name and each.isVisible())
    return found


def press(parent, text):
    """Click the one visible button with this text."""
    (found,) = (each for each in parent.findChildren(QAbstractButton) if each.text() == text and each.isVisible())
    assert found.isEnabled()
    found.click()


def pick(menu, *texts):
    """Pick an entry of a menu, or of a window's menu bar, through the submenus named before it."""
    menu = menu.menuBar() if isinstance(menu, QMainWindow) else menu
    for text in texts:
        (entry,) = (each for each in menu.actions() if each.text().replace("&", "") == text)
        assert entry.isEnabled()
        if entry.menu():
            (menu := entry.menu()).aboutToShow.emit()
    entry.trigger()


def choose(combo, text):
    assert combo.findText(text) >= 0
    combo.setCurrentText(text)
    combo.activated.emit(combo.currentIndex())


def turn(bar, title):
    """Click a tab."""
    index = [bar.tabText(i) for i in range(bar.count())].index(title)
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())


def type_in(edit, text):
    edit.selectAll()
    QTest.keyClicks(edit, text)


def choose_scheme(editor, name):
    chooser = editor.choose()
    QTest.keyClicks(chooser.search, name)
    QTest.keyClick(chooser.search, Qt.Key.Key_Return)
    assert editor.scheme.name == name


def settle(qtbot, parent):
    """Wait until nothing in a window or widget is at work."""
    qtbot.wait(1)
    qtbot.waitUntil(lambda: not any(each.is_busy for each in parent.findChildren(Runner)), timeout=PATIENCE)


def export(qtbot, parent, path):
    """Press the one "Export…" in a widget, answer with this path, and give the file's bytes."""
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
        press(parent, "Export…")
    qtbot.waitUntil(path.exists, timeout=PATIENCE)
    return path.read_bytes()


def start(qtbot, tab):
    """Press Start, and give the result."""
    before = len(tab.results.entries)
    QTest.mouseClick(tab.run_bar.start_button, LEFT)
    qtbot.waitUntil(lambda: not tab.runner.is_busy, timeout=PATIENCE)
    assert len(tab.results.entries) == before + 1, tab.notice.text
    return tab.results.entries[-1].result


def click_cell(table, row, column):
    view = table.view
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center())


def click_header(table, name):
    header, j = table.view.horizontalHeader(), table.model.table.index(name)
    QTest.mouseClick(
        header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(j) + header.sectionSize(j) // 2, 9)
    )


def cells(table, name):
    """One column of a Table, as it reads on screen."""
    j = table.model.table.index(name)
    return [table.model.index(row, j).data() for row in range(table.model.rowCount())]


def labels(parent):
    QApplication.processEvents()
    return [each.text() for each in parent.findChildren(QLabel) if each.isVisible()]


def drag(plot, *places):
    """Drag the mouse through places given in the plot's own units."""
    plot.canvas.grab()
    first, *rest = (plot.canvas.mapFromScene(plot.item.vb.mapViewToScene(QPointF(*place))) for place in places)
    QTest.mousePress(plot.canvas.viewport(), LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(plot.canvas.viewport(), point)
    QTest.mouseRelease(plot.canvas.viewport(), LEFT, pos=rest[-1])


def key_of(answers, caption):
    """What `files.ask` returns when the button with this caption is pressed. None is Cancel."""
    return caption and {text: key for key, text in answers.items()}[caption]
