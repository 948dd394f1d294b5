"""The tab and the command."""

import json

import pytest

from clicks import PATIENCE, cells, labels, press, start
from saracura.storage.projects import Project, load_project, save_project
from saracura_app.cli.dispatch import run
from saracura_app.explorer.select.apply_bar import APPLIED


def apply(qtbot, window, page):
    with qtbot.waitSignal(window.session.changed, timeout=PATIENCE):
        press(page, "Apply to the data")
    assert APPLIED in labels(page)
    return [attribute.name for attribute in window.session.data.attributes]


def test_ranking_applying_and_components_by_clicking(explorer, qtbot, tmp_path):
    window = explorer("iris")
    tab = window.tab("Select attributes")
    assert start(qtbot, tab).selected == ["petallength", "petalwidth"]

    tab.evaluator.enter("InfoGainAttributeEval")
    assert tab.search.scheme.name == "Ranker"
    press(tab, "Cross-validation")
    start(qtbot, tab)
    assert cells(tab.view.page("Table").table, "Information gain (bits)") == ["1.4180", "1.3784", "0.6983", "0.3760"]
    chart = tab.view.page("Chart")
    chart.bar.count.setValue(3)
    assert apply(qtbot, window, chart) == ["petallength", "petalwidth", "sepallength", "class"]
    assert str(window.session.document.steps[0]) == 'AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 3"'
    window.session.undo()
    assert chart.bar.button.isEnabled()

    tab.evaluator.enter("PrincipalComponents")
    assert "cannot be counted over folds" in tab.notice.text
    press(tab, "Use full training set")
    start(qtbot, tab)
    page = tab.view.page("Variance explained")
    assert "2 components explain 95.8% of the variance" in labels(page)
    page.bar.count.setValue(3)
    assert len(apply(qtbot, window, page)) == 3 + 1
    assert cells(tab.view.page("Components").table, "Component 1") == ["0.5224", "-0.2634", "0.5813", "0.5656"]

    save_project(Project(window.session.document, tabs={"select": tab.state()}), tmp_path / "project")
    assert len(load_project(tmp_path / "project").tabs["select"].results) == 3


@pytest.mark.parametrize(
    ("words", "selected"),
    [
        ([], ["petallength", "petalwidth"]),
        (["-s", "InfoGainAttributeEval"], ["petallength", "petalwidth", "sepallength", "sepalwidth"]),
        (["-s", "InfoGainAttributeEval", "--search", "Ranker -N 1"], ["petallength"]),
        (["-s", 'AttributeSelection -E GainRatioAttributeEval -S "Ranker -N 1"', "--cv", "3"], ["petalwidth"]),
    ],
)
def test_the_command(words, selected, capsys):
    assert run(["select", "iris", "--json", *words]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["selected"] == selected
    assert sum(each["count"] for each in answer.get("folds", {}).values()) == 3 * ("--cv" in words)
