import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from clicks import LEFT, PATIENCE, cells, drag, press
from saracura.data import Dataset
from saracura_app import theme
from support import random_table, sample


def test_the_petal_plot_opens_from_the_matrix_and_a_selection_is_an_undoable_step(explorer, qtbot):
    window = explorer("iris")
    tab = window.tab("Visualize")
    matrix, view = tab.matrix.matrix, tab.scatter
    QTest.mouseClick(matrix.viewport(), LEFT, pos=matrix.area_of((2, 3)).center())
    assert (view.across.chosen, view.up.chosen) == (2, 3)
    qtbot.wait(10)
    press(view, "Rectangle")
    drag(view.plot, (0.8, 0.02), (2.5, 0.8))
    assert view.notice.text == "50 rows selected"
    qtbot.wait(10)
    press(view, "Show as a table")
    assert set(cells(view.rows, "class")) == {"Iris-setosa"}
    with qtbot.waitSignal(window.session.changed, timeout=PATIENCE):
        press(view, "Remove")
    assert window.session.data.row_numbers.tolist() == list(range(51, 151))
    window.session.undo()
    assert len(window.session.data) == 150


def test_a_lasso_takes_the_points_inside_it_however_many_there_are(explorer, qtbot):
    points = np.random.default_rng(0).random((20_000, 2))
    tab = explorer(Dataset.from_numpy(points)).tab("Visualize")
    tab.bar.setCurrentIndex(1)
    qtbot.wait(10)
    press(tab.scatter, "Lasso")
    drag(tab.scatter.plot, (-0.02, -0.02), (1.02, -0.02), (-0.02, 1.02))
    clear = np.abs(points.sum(axis=1) - 1) > 0.01
    assert (tab.scatter.selected == (points.sum(axis=1) < 1))[clear].all()


def test_a_rectangle_is_drawn_with_the_keys_and_given_up(explorer, qtbot):
    tab = explorer(Dataset.from_numpy(np.array([[0, 0], [0.51, 0.51], [1, 1]]))).tab("Visualize")
    tab.bar.setCurrentIndex(1)
    view = tab.scatter
    press(view, "Rectangle")
    qtbot.wait(10)
    for key in ("Left", "Down", "Space", *["Right", "Up"] * 4, "Space"):
        QTest.keySequence(view.plot.canvas, key)
    assert view.selected.tolist() == [False, True, False]
    qtbot.wait(10)
    press(view, "Select none")
    assert not view.selected.any()


def test_a_wide_table_draws_only_what_is_in_view(explorer, qtbot):
    matrix = explorer(random_table(0, numeric=400)).tab("Visualize").matrix.matrix
    qtbot.waitUntil(lambda: not matrix.is_drawing, timeout=PATIENCE)
    assert 4 < len(matrix._pictures) < 200
    picture = matrix.viewport().grab().toImage().copy(matrix.area_of((0, 0)))
    colours = {picture.pixel(x, y) for x in range(picture.width()) for y in range(picture.height())}
    assert QColor(theme.CLASS_COLOURS[0]).rgb() in colours


def test_boxes_and_lines_give_fishers_figures(explorer, qtbot):
    tab = explorer("iris").tab("Visualize")
    tab.bar.setCurrentIndex(2)
    qtbot.waitUntil(lambda: bool(tab.boxes.boxes))
    assert [box.median for box in tab.boxes.boxes.values()] == [5.0, 5.9, 6.5]
    tab.bar.setCurrentIndex(3)
    qtbot.waitUntil(lambda: tab.lines.profiles is not None)
    assert tab.lines.profiles.means[1] == pytest.approx([5.936, 2.770, 4.260, 1.326])


@pytest.mark.parametrize(
    "table", [random_table(0, rows=0), random_table(0, missing=1), random_table(0, classes=0), "vote"]
)
def test_every_view_copes_with_awkward_tables(explorer, qtbot, table, tmp_path):
    tab = explorer(sample(table) if table == "vote" else table).tab("Visualize")
    tab.matrix.matrix.export(tmp_path / "matrix.png").run()
    for index in range(tab.bar.count()):
        tab.bar.setCurrentIndex(index)
        qtbot.wait(30)
        assert not tab.grab().isNull()
    assert (tmp_path / "matrix.png").read_bytes().startswith(b"\x89PNG")
