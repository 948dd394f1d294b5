"""The shaking proves something only if its onlooker sees the faults that it looks for."""

import pytest
from PySide6.QtWidgets import QLabel, QListWidget, QMessageBox, QPushButton, QWidget

from app.random_user.onlooker import MARK, Onlooker, marked
from app.random_user.proofreader import Proofreader
from saracura.history import Document
from saracura.runtime.messages import tr
from saracura_app.plots.plot import Plot
from support import sample

NAME = f"{MARK}1</b>"


def with_tooltip():
    widget = QWidget()
    widget.setToolTip(NAME)
    return widget


def with_cell_tooltip():
    widget = QListWidget()
    widget.addItem("cell")
    widget.item(0).setToolTip(NAME)
    return widget


def with_axis_title():
    plot = Plot("Plot")
    plot.item.setLabel("bottom", NAME)
    return plot


CARELESS = [lambda: QLabel(NAME), lambda: QPushButton(NAME), lambda: QMessageBox(text=NAME)]


@pytest.mark.parametrize("make", [*CARELESS, with_tooltip, with_cell_tooltip, with_axis_title])
def test_sees_a_name_taken_for_markup(desktop, qtbot, make):
    qtbot.addWidget(widget := make())
    widget.show()
    with pytest.raises(AssertionError, match="mangles"):
        Onlooker().look()


def test_sees_a_tab_that_still_shows_the_last_table(explorer):
    window = explorer(marked(sample("iris"), 1))
    Onlooker().look()
    window.session.blockSignals(True)
    window.session.resume(Document(marked(sample("iris"), 2)), None, is_saved=True)
    with pytest.raises(AssertionError, match="yet shows"):
        Onlooker().look()


@pytest.mark.parametrize("is_marked", [False, True])
def test_sees_a_caption_that_is_not_translated(desktop, pseudo_language, qtbot, tmp_path, is_marked):
    qtbot.addWidget(widget := QPushButton(tr("Reset zoom") if is_marked else "Reset zoom"))
    widget.show()
    Onlooker(proofreader := Proofreader(tmp_path)).look()
    assert len(proofreader.list_untranslated()) == (0 if is_marked else 1)
