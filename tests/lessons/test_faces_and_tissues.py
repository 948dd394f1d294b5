"""Chapter 6, as docs/images.md teaches it."""

import numpy as np

from clicks import cells, choose, choose_scheme, click_cell, export, pick, press, settle, start, turn, type_in
from saracura_app.images.faces import FacesDialog
from saracura_app.images.importer import Importer

# Faces, shift and noise pixels, with the lowest and highest accuracy of Weka's SMO over many draws.
EXPERIMENTS = [
    (100, 1, 0, 94, 100),
    (1000, 1, 0, 100, 100),
    (1000, 2, 0, 90, 94),
    (100, 0, 5, 97, 100),
    (100, 2, 0, 55, 85),
]


def test_faces_histograms_and_shapes(explorer, qtbot, tmp_path):
    def accuracy():
        return 100 * (1 - start(qtbot, tab).scored.wrong().mean())

    def import_tissues(features):
        pick(window, "File", "Import images…")
        dialog = window.findChild(Importer)
        choose(dialog.kinds, features)
        settle(qtbot, dialog)
        assert "synthetic" in dialog.notice.text
        press(dialog, "Import")
        settle(qtbot, dialog)
        assert not dialog.isVisible()

    window = explorer("iris")
    turn(window.tab_bar, "Classify")
    tab = window.tab("Classify")
    choose_scheme(tab.editor, "SMO")
    for count, shift, noise, low, high in EXPERIMENTS:
        pick(window, "File", "Generate faces…")
        dialog = window.findChild(FacesDialog)
        for name, value in (("count", count), ("shift_x", shift), ("shift_y", shift), ("noise", noise)):
            type_in(dialog.form.controls[name], str(value))
        # Nothing asks whether to save the faces before these.
        assert not window.session.is_modified
        with qtbot.waitSignal(window.session.opened):
            press(dialog, "Generate")
        assert low <= accuracy() <= high

    summary = tab.view.page("Summary")
    click_cell(summary.matrix, 0, 2)
    number, picture = int(cells(summary.rows, "Row")[0]), summary.rows.picture(0)
    shown = [picture.pixelColor(x, y).red() / 255 for y in range(7) for x in range(7)]
    assert shown == window.session.data.to_numpy()[0][number - 1].tolist()
    turn(tab.view.bar, "Pixel weights")
    weights = tab.view.page("Pixel weights")
    assert weights.picture.describe(2, 4).startswith("Row 4, column 2: ")
    assert b"for happy" in export(qtbot, weights, tmp_path / "pixels.svg")

    import_tissues("Histogram")
    data = window.session.data
    assert len(data.inputs) == 256 and np.bincount(data.target).tolist() == [6, 6]
    assert accuracy() == 100 and not window.session.is_modified

    import_tissues("Shapes")
    assert len(window.session.data.inputs) == 16
    # The book has 809 of its 810 cells right.
    assert accuracy() > 99 and "kept together" in tab.view.notes.text
    turn(tab.view.bar, "Attributes")
    settle(qtbot, tab)
    assert b"form_factor" in export(qtbot, tab.view.page("Attributes"), tmp_path / "measures.svg")
