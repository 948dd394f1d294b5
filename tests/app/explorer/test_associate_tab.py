"""The Associate tab, by clicking."""

import pytest
from PySide6.QtCore import Qt

from clicks import press, start
from saracura_app.explorer.associate import rule_filter
from saracura_app.explorer.associate.tab import AssociateTab
from saracura_app.widgets.tables.table_model import as_shown

BOOK = "Apriori -N 1000 -C 0.9 -M 0.4"


@pytest.fixture
def open_tab(explorer, qtbot):
    def on(source):
        tab = explorer(source).tab("Associate")
        assert isinstance(tab, AssociateTab)
        tab.editor.enter(BOOK)
        qtbot.wait(10)
        return tab

    return on


@pytest.mark.parametrize("at_once", [rule_filter.FEW, 0])
def test_the_table_and_the_plot_share_one_rule_filter(open_tab, qtbot, monkeypatch, at_once):
    monkeypatch.setattr(rule_filter, "FEW", at_once)
    tab = open_tab("cestas")
    start(qtbot, tab)
    page = tab.view.page("Rules")
    model = page.table.model
    qtbot.waitUntil(lambda: model.rowCount() == 30)
    page.table.view.sortByColumn(model.table.index("Lift"), Qt.SortOrder.DescendingOrder)
    page.bar.minimums["lift"].enter("1,5")
    qtbot.waitUntil(lambda: page.table.heading.text() == "23 of 30 rules")
    assert [model.index(0, j).data() for j in range(4)] == ["13", "G=y", "F=y", "2"]
    assert as_shown(model.table, model.look, model.order).text(0, 1) == "G=y"

    plot = tab.view.page("Plot").plot
    qtbot.waitUntil(lambda: plot.heading.text().startswith("23 of 30 rules"))
    tab.view.page("Plot").bar.items["either"].setText("beer")
    qtbot.waitUntil(lambda: plot.heading.text() == "0 of 30 rules")
    tab.view.page("Rules")
    qtbot.waitUntil(lambda: model.rowCount() == 0)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("a,b\n1,1\n1,1\n0,1\n0,0", "Ignore absent items"),
        ("a,b\n3,5\n3,5\n4,5\n7,6", "Convert the numbers to labels"),
        ("basket,item\n1,a\n1,b\n2,a\n2,b\n3,b", "Make a row of each basket"),
    ],
)
def test_one_click_cures_a_dead_start_button(open_tab, qtbot, tmp_path, text, cure):
    (tmp_path / "shop.csv").write_text(text)
    tab = open_tab(tmp_path / "shop.csv")
    assert not tab.run_bar.start_button.isEnabled()
    press(tab.notice, cure)
    qtbot.waitUntil(tab.run_bar.start_button.isEnabled, timeout=30_000)
    assert start(qtbot, tab).rules[0]["confidence"] == 1


def test_no_rules_still_shows_the_working(open_tab, qtbot):
    tab = open_tab("weather.nominal")
    assert len(start(qtbot, tab).rules) == 0
    assert "Lower the minimum metric" in tab.view.notes.text
    assert tab.view.titles == ["Frequent sets", "Text report"]
