"""The thesis's experiment, as docs/compare.md teaches it."""

import csv
from unittest.mock import patch

import numpy as np
from PySide6.QtWidgets import QFileDialog, QPushButton

from clicks import PATIENCE, cells, choose, export, labels, pick, press, settle, start, turn
from saracura_app.plots.comparison.pictures import PICTURES

# Weka's errors, of 800, in runs 1 to 10.
ERRORS = {
    "J48": [267, 279, 281, 267, 263, 274, 272, 275, 265, 284],
    "PART": [273, 271, 271, 263, 277, 288, 275, 279, 270, 272],
    "NaiveBayes": [230, 238, 240, 239, 234, 235, 231, 234, 229, 236],
    "IBk -K 3": [298, 298, 302, 291, 299, 307, 290, 299, 308, 311],
    "IBk -K 1": [300, 295, 304, 289, 295, 305, 305, 310, 299, 297],
}


def test_five_classifiers_on_the_yeast_genes(explorer, qtbot, tmp_path):
    def page(title):
        turn(tab.view.bar, title)
        settle(qtbot, tab)
        return tab.view.page(title)

    def saved(button, path):
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            press(tab, button)
        qtbot.waitUntil(path.exists, timeout=PATIENCE)
        return path.read_text("utf-8-sig")

    window = explorer("yeast-cell-cycle")
    turn(window.tab_bar, "Compare")
    tab = window.tab("Compare")
    more = next(each for each in tab.schemes.findChildren(QPushButton) if each.text() == "More")
    pick(more.menu(), "The thesis's design: five schemes, 10 × 10")
    start(qtbot, tab)
    verdicts = labels(page("Verdicts"))
    assert [text for text in verdicts if " is better than " in text] == [
        "NaiveBayes is better than IBk -K 3.",
        "NaiveBayes is better than IBk -K 1.",
    ]

    errors = {name: np.zeros(10) for name in (*ERRORS, "Baseline")}
    for fold in csv.DictReader(saved("Export the folds…", tmp_path / "folds.csv").splitlines()):
        errors[fold["scheme"]][int(fold["run"]) - 1] += float(fold["error"]) * int(fold["test_rows"])
    assert {name: errors[name].round().tolist() for name in ERRORS} == ERRORS
    report = saved("Export a report…", tmp_path / "report.html")
    # Three plots of all the schemes, one of each, and two of each pair.
    assert report.count("<img") == report.count('src="data:') == 3 + 5 + 2 * 10

    means = np.array(cells(page("Figures").means, "Mean")[:5], float)
    assert np.abs(means - [np.mean(each) / 8 for each in ERRORS.values()]).max() < 0.0051
    findings = cells(page("Classical tests").table, "Finding")
    assert len(findings) == 10 * 4 and sum("NaiveBayes is better" in each for each in findings) == 4 * 3
    plots = page("Plots")
    for kind in PICTURES:
        choose(plots.kind, kind)
        assert b"J48" in export(qtbot, plots, tmp_path / f"{kind}.svg")
    assert export(qtbot, plots, tmp_path / "pair.pdf").startswith(b"%PDF")
