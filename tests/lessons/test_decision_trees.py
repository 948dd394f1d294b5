"""Chapter 3 of Quilici-Gonzalez and Zampirolli (2014), by the clicks of docs/trees.md."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from clicks import (
    LEFT,
    begin,
    cells,
    choose,
    choose_scheme,
    export,
    field,
    labels,
    pick,
    press,
    settle,
    start,
    turn_to,
    type_in,
)  # fmt: skip


def leaves(page):
    return int(page.summary.text().split()[0])


def test_the_weather_tree_and_the_petals(desktop, qtbot, tmp_path):
    window = begin(qtbot, "tempo")
    tab = turn_to(window, "Classify")
    press(tab, "Use training set")
    for name in ("J48", "Id3"):
        choose_scheme(tab.editor, name)
        start(qtbot, tab)
        assert "14 of 14" in labels(turn_to(tab.view, "Summary"))
        pick(tab.results.menu(), "Visualize tree")
        tree = tab.view.current
        assert tree.summary.text() == "5 leaves, 8 nodes, 0 training errors"
    picture = export(qtbot, tree.view.tools, tmp_path / "tree.svg").decode()
    assert all(text in picture for text in ("Dia", "Umidade", "Vento", "4 rows", "3 rows", "2 rows"))
    choose(tree.form, "Rules by leaf")
    settle(qtbot, tree)
    assert [line.rpartition("(")[2][0] for line in tree.rules.text.splitlines()] == list("32432")
    choose(tree.form, "Rules by class")
    settle(qtbot, tree)
    assert "or (Dia = Chuvoso and Vento = Verdadeiro)\nthen Partida = Não" in tree.rules.text

    working = turn_to(tab.view, "Working")
    settle(qtbot, working)
    gains, canvas = working.gains, working.gains.view.canvas
    assert gains.entropy.text().endswith("= 0.940 bits")
    assert cells(gains.table, "Entropy after") == ["0.694", "0.911", "0.788", "0.892"]
    assert gains.sums.text().endswith("Gain: 0.940 − 0.694 = 0.247")
    QTest.mouseClick(canvas.viewport(), LEFT, pos=canvas.mapFromScene(canvas.picture.boxes[1].card.center()))
    settle(qtbot, working)
    assert gains.table.heading.text() == "Dia = Ensolarado"
    assert gains.verdict.text().startswith("Id3 tests Umidade here")

    choose(working.topic, "From another root")
    choose(working.root, "Umidade")
    settle(qtbot, working)
    assert working.right.view.canvas.picture.boxes[0].title == "Umidade"
    assert leaves(working.right) > leaves(working.left) == 5
    choose_scheme(tab.editor, "J48")
    type_in(field(tab, "Minimum rows"), "1")
    start(qtbot, tab)
    settle(qtbot, working)
    grown = leaves(working.right)
    press(working, "Prune both")
    settle(qtbot, working)
    assert leaves(working.right) < grown

    choose_scheme(tab.editor, "J48")
    pick(tab.options.sources, "Open sample", "tempo-teste")
    settle(qtbot, window)
    start(qtbot, tab)
    assert cells(turn_to(tab.view, "Predictions").table, "Predicted") == ["Sim", "Não", "Sim", "Sim"]

    pick(window, "File", "Open sample", "iris")
    settle(qtbot, window)
    attributes = turn_to(window, "Preprocess").attributes
    view = attributes.list.view
    for row in (0, 1):
        QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(10, view.rowViewportPosition(row) + view.rowHeight(0) // 2))
    press(attributes, "Remove")
    press(turn_to(window, "Classify"), "Use training set")
    assert list(start(qtbot, tab).training.positions) == ["petallength", "petalwidth", "class"]
    choose(turn_to(tab.view, "Tree").form, "Top down")
    assert tree.summary.text() == "5 leaves, 9 nodes, 3 training errors"
    assert export(qtbot, tree.view.tools, tmp_path / "petals.pdf").startswith(b"%PDF")
