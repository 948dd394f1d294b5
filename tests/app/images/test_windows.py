"""The importer, and the pictures in lists of rows."""

import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from clicks import LEFT, cells, press, settle
from saracura import formats
from saracura.images.table import read_images
from saracura_app.images import importer
from saracura_app.widgets.tables.rows import RowsTable


@pytest.fixture
def slides(tmp_path):
    """A red square and a blue one on each of two slides."""
    folder = tmp_path / "slides"
    folder.mkdir()
    pixels = np.full((100, 200, 3), 255, np.uint8)
    pixels[20:60, 20:60], pixels[40:80, 110:170] = (160, 0, 0), (0, 0, 255)
    for name in ("a_1.png", "b_1.png"):
        Image.fromarray(pixels).save(folder / name)
    return folder


def opened(qtbot, window, features, folder=None):
    dialog = importer.import_images(window.session, window, folder)
    dialog.choose_features(features)
    settle(qtbot, dialog)
    return dialog


def centre(image):
    return image.pixelColor(image.width() // 2, image.height() // 2).getRgb()[:3]


def test_clicks_change_the_markers_and_the_table(qtbot, explorer, slides):
    def click(row, column):
        canvas = view.plot.canvas
        canvas.grab()
        place = canvas.mapFromScene(view.plot.item.vb.mapViewToScene(QPointF(column, row)))
        QTest.mouseClick(canvas.viewport(), LEFT, pos=place)
        settle(qtbot, dialog)
        return view.outlined.objects

    for number in range(5):
        (slides / f"broken{number}.png").touch()
    window = explorer("iris")
    dialog = opened(qtbot, window, "shapes", slides)
    view = dialog.outlines
    assert view.outlined.objects == 2 and len(view.outlined.graph) == 3
    assert (click(60, 115), click(40, 40)) == (3, 2)
    press(view, "Undo")
    settle(qtbot, dialog)
    assert view.outlined.objects == 3
    press(dialog, "Import")
    settle(qtbot, dialog)
    assert window.session.data.column(0).tolist() == ["a_1.png"] * 3 + ["b_1.png"] * 2
    assert dialog.skipped.isVisible() and cells(dialog.skipped, "File") == [f"broken{k}.png" for k in range(5)]


def test_stop_keeps_the_open_table(qtbot, explorer):
    window = explorer("iris")
    dialog = opened(qtbot, window, "histogram")
    assert cells(dialog.rows, "class") == ["adipose"] * 4 + ["epithelial"] * 4
    press(dialog, "Import")
    press(dialog, "Stop")
    assert window.session.data.name == "iris" and dialog.import_button.isEnabled()


@pytest.mark.parametrize(("suffix", "moved"), [("arff", False), ("arff", True), ("csv", True)])
def test_a_saved_table_still_shows_its_objects(qtbot, desktop, tmp_path, monkeypatch, slides, suffix, moved):
    formats.save(read_images(slides, "shapes"), tmp_path / f"t.{suffix}")
    rows = RowsTable()
    qtbot.addWidget(rows)
    rows.show()
    if moved:
        shutil.move(slides, tmp_path / "moved")
    rows.show_rows(formats.load(tmp_path / f"t.{suffix}").data)
    if moved:
        qtbot.waitUntil(rows.find_button.isVisible)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "moved"))
        rows.find_button.click()
    qtbot.waitUntil(lambda: all(rows.picture(row) is not None for row in (0, 1)))
    assert [centre(rows.picture(row)) for row in (0, 1)] == [(160, 0, 0), (0, 0, 255)]
