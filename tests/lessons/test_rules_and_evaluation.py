"""Chapter 4 of Quilici-Gonzalez and Zampirolli (2014), by the clicks of docs/classify.md."""

import csv

from clicks import begin, cells, choose_scheme, export, labels, pick, press, settle, start, turn_to

MODES = ("Use training set", "Percentage split", "Cross-validation", "Leave one out")
# Each is the matrix, row by row, and then the rows that were left unclassified.
BOOK = {"Prism": ("5009 0", "1103 0", "5007 2", "5006 3"), "OneR": ("3227 0", "0212 0", "3272 0", "3272 0")}


def test_one_r_and_prism_in_each_test_mode(desktop, qtbot, tmp_path):
    window = begin(qtbot, "tempo")
    tab = turn_to(window, "Classify")
    for name, answers in BOOK.items():
        choose_scheme(tab.editor, name)
        for mode, (matrix, unclassified) in zip(MODES, map(str.split, answers), strict=True):
            press(tab, mode)
            start(qtbot, tab)
            summary = tab.view.current
            assert (cells(summary.matrix, "Não"), cells(summary.matrix, "Sim")) == ([*matrix[::2]], [*matrix[1::2]])
            assert any(text.endswith(f", {unclassified} unclassified") for text in labels(summary)) == (
                unclassified > "0"
            )

    results = tab.results.view
    lines = [results.topLevelItem(i) for i in range(4, 8)]
    assert [line.text(1) for line in lines] == ["training set", "66% split", "10 folds", "leave one out"]
    results.setCurrentItem(lines[0])
    assert "10 of 14" in labels(summary)
    by_class = turn_to(tab.view, "By class").table
    assert (cells(by_class, "TP Rate")[1], cells(by_class, "Specificity")[1]) == (f"{7 / 9:.3f}", f"{3 / 5:.3f}")
    working = turn_to(tab.view, "Working")
    settle(qtbot, working)
    errors = zip(cells(working.table, "Attribute"), cells(working.table, "Errors of the attribute"), strict=True)
    assert dict(errors) == {"Dia": "4", "Temperatura": "5", "Umidade": "4", "Vento": "5"}

    results.selectAll()
    table = export(qtbot, tab.view.current, tmp_path / "modes.csv").decode("utf-8-sig").splitlines()
    scheme, test, correct, *_ = list(csv.reader(table))[6]
    assert (len(table), scheme, test, float(correct)) == (9, "OneR", "66% split", 40)

    pick(window, "File", "Open sample", "iris")
    settle(qtbot, window)
    press(tab, "Cross-validation")
    assert start(qtbot, tab).figures()["confusion"] == [[50, 0, 0], [0, 44, 6], [0, 6, 44]]
    assert export(qtbot, turn_to(tab.view, "Errors"), tmp_path / "errors.png").startswith(b"\x89PNG")
