"""Chapter 5, as docs/boundary.md teaches it. The numbers of errors are Weka's."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from clicks import LEFT, PATIENCE, choose, choose_scheme, export, pick, press, type_in
from saracura_app.shell.window import Window
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.widgets.forms.value_edit import ValueEdit


def slope(picture):
    """Of the line between versicolor and virginica, in degrees on a square picture."""
    labels = picture.labels
    lines, columns = np.nonzero((labels[:-1] == 2) & (labels[1:] == 1))
    return np.degrees(np.arctan(np.polyfit(columns / labels.shape[1], lines / len(labels), 1)[0]))


def test_support_vector_machines(explorer, qtbot, tmp_path):
    def painted():
        QApplication.processEvents()
        qtbot.waitUntil(lambda: not pane.painter.is_busy, timeout=PATIENCE)
        return pane.plot.painting

    def set_c(c):
        boxes = editor.findChildren(ValueEdit)
        type_in(next(box for box in boxes if box.field.name == "c" and box.isVisible()), str(c))

    def errors_in_folds(c):
        set_c(c)
        qtbot.waitUntil(lambda: pane.estimate.text.endswith("% cross-validated error"), timeout=PATIENCE)
        return round(1.5 * float(pane.estimate.text.partition("%")[0]))

    source = explorer("iris")
    pick(source, "Visualization", "Boundary Visualizer")
    window = Window.open_windows[-1]
    window.resize(1280, 720)
    pane, editor = window.panes[0], window.schemes.editors[0]
    choose(window.planes.x_menu, "petallength")
    choose(window.planes.y_menu, "petalwidth")
    press(window, "Convex hulls")
    setosa, versicolor, virginica = (x for x, _ in painted().hulls)
    assert setosa.max() < versicolor.min() and virginica.min() < versicolor.max()

    ringed = []
    for c, errors in ((1, 6), (2, 7), (5, 6), (30, 7), (91, 6)):
        set_c(c)
        ringed.append(len(painted().marks.support))
        assert pane.errors.text == f"{errors} of 150 misclassified"
    assert ringed == sorted(ringed, reverse=True)

    before, nearest = slope(painted().picture), [(4.8, 1.8), (4.9, 1.8), (5.0, 1.7), (4.5, 1.7)]
    press(window, "Remove")
    for place in nearest:
        QTest.mouseClick(pane.plot.canvas.viewport(), LEFT, pos=pane.plot.pixel_of(*place).toPoint())
    assert not set(nearest) & set(zip(*pane.plot.plane.coordinates(window.session.data), strict=True))
    assert abs(slope(painted().picture) - before) > 5
    for _ in nearest:
        press(window, "Undo")
    assert slope(painted().picture) == pytest.approx(before, abs=0.05)
    assert len(source.session.data) == 150 and not window.session.is_modified

    svg = export(qtbot, pane, tmp_path / "petals.svg").decode()
    assert "SMO · C = 91" in svg and "6 of 150 misclassified" in svg and "Iris-versicolor" in svg

    press(window, "Train on all attributes")
    assert [errors_in_folds(c) for c in range(1, 6)] == [6, 4, 4, 6, 5]
    choose_scheme(next(each for each in editor.findChildren(SchemeEditor) if each.isVisible()), "RBFKernel")
    assert [errors_in_folds(c) for c in range(1, 6)] == [16, 11, 11, 11, 9]
    assert QImage.fromData(export(qtbot, pane, tmp_path / "iris.png")).width() > 2 * pane.plot.canvas.width()
