"""Using the windows as a person does."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 120_000


def press(parent, text):
    """Click the one visible button with this text."""
    (found,) = (each for each in parent.findChildren(QAbstractButton) if each.text() == text and each.isVisible())
    assert found.isEnabled()
    found.click()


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


def cells(table, name):
    """One column of a Table, as it reads on screen."""
    j = table.model.table.index(name)
    return [table.model.index(row, j).data() for row in range(table.model.rowCount())]


def labels(parent):
    return [each.text() for each in parent.findChildren(QLabel) if each.isVisible()]


def drag(plot, *places):
    """Drag the mouse through places given in the plot's own units."""
    plot.canvas.grab()
    first, *rest = (plot.canvas.mapFromScene(plot.item.vb.mapViewToScene(QPointF(*place))) for place in places)
    QTest.mousePress(plot.canvas.viewport(), LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(plot.canvas.viewport(), point)
    QTest.mouseRelease(plot.canvas.viewport(), LEFT, pos=rest[-1])
