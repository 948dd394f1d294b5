"""Chapter 2 of Quilici-Gonzalez and Zampirolli (2014), by the clicks of docs/associate.md."""

import csv

from clicks import begin, cells, click_cell, click_header, export, field, pick, press, settle, start, turn_to, type_in


def test_five_baskets(desktop, qtbot, tmp_path):
    window = begin(qtbot, "cestas-yn")
    tab = turn_to(window, "Associate")
    type_in(field(tab, "Number of rules"), "1000")
    type_in(field(tab, "Lowest support"), "0,4")
    assert len(start(qtbot, tab).rules) == 1000
    assert "the best of 1,370" in tab.view.notes.text
    press(tab.offer, "Ignore absent items")
    assert (len(start(qtbot, tab).rules), tab.offer.text) == (30, "")

    working = turn_to(tab.view, "Frequent sets")
    settle(qtbot, working)
    levels = [working.levels.item(i).text() for i in range(working.levels.count())]
    assert levels == ["1 item: 6 sets", "2 items: 7 sets", "3 items: 4 sets", "4 items: 1 set"]
    assert working.table.heading.text() == "6 frequent sets from 7 candidates"
    assert cells(working.table, "Outcome")[4].startswith("Dropped")

    page = turn_to(tab.view, "Rules")
    rules = list(zip(cells(page.table, "If"), cells(page.table, "Then"), strict=True))
    assert rules[14:17] == [("B=y, C=y", "A=y"), ("A=y, C=y", "B=y"), ("C=y", "A=y, B=y")]
    for _ in ("up", "down"):
        click_header(page.table, "Lift")
    assert (cells(page.table, "Rule")[:2], cells(page.table, "Lift")[:3]) == (["13", "14"], ["2.50", "2.50", "1.67"])
    click_cell(page.table, 0, 1)
    settle(qtbot, page)
    assert cells(page.rows, "Row") == ["2", "4"]
    _, first, *others = csv.reader(export(qtbot, page.table, tmp_path / "rules.csv").decode("utf-8-sig").splitlines())
    assert (first[:7], len(others)) == (["13", "G=y", "F=y", "2", "0.4", "1", "2.5"], 29)

    plot = turn_to(tab.view, "Plot").plot
    assert "G=y ⇒ F=y" in plot.describe(0.4, 1)
    assert b"Lift 2.5" in export(qtbot, plot, tmp_path / "rules.svg")
    assert window.statusBar().currentMessage().endswith("rules.svg")

    pick(tab.results.menu(), "Copy as a command")
    assert desktop.clipboard().text().startswith("saracura associate cestas-yn -s ")
