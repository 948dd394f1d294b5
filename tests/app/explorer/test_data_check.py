"""The check of the data and the question of what to predict, in the Explorer."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from clicks import choose, press, settle, turn_to


@pytest.fixture
def opened(explorer, qtbot):
    def open_on(source):
        window = explorer(source)
        settle(qtbot, window)
        return window, window.tabs.currentWidget()

    return open_on


@pytest.fixture
def untidy(opened, tmp_path):
    rows = [
        f"{k + 1},{-999 if k % 9 == 0 else 20 + k},{'Campinsa' if k == 3 else 'Campinas'},{k % 5},BR,{k % 3 == 0}"
        for k in range(60)
    ]
    (tmp_path / "untidy.csv").write_text("\n".join(["id,idade,cidade,regiao,pais,doente", *rows]))
    return opened(tmp_path / "untidy.csv")


def topics(tab):
    return [line.finding.topic for line in tab.findings.lines]


def test_a_clean_arff_file_shows_nothing(opened):
    window, tab = opened("iris")
    assert not any(each.isVisible() for each in (tab.findings, tab.question, window.check_button))


def test_a_fix_is_a_step_and_the_list_follows(untidy, qtbot):
    window, tab = untidy
    assert topics(tab) == ["missing_codes", "misspelt", "codes"]
    press(tab, "Show 2 more findings")
    assert topics(tab)[3:] == ["id", "constant"]
    press(tab, "Make missing")
    press(tab, "Make missing")
    settle(qtbot, window)
    assert (window.session.cursor, window.session.data.missing(1).sum(), topics(tab)[0]) == (1, 7, "misspelt")
    window.session.undo()
    settle(qtbot, window)
    assert topics(tab)[0] == "missing_codes"


def test_a_dismissed_finding_stays_away_until_it_is_asked_for(untidy, qtbot):
    window, tab = untidy
    QTest.keyClick(tab.findings.lines[0].fix, Qt.Key.Key_Escape)
    press(tab, "Merge the labels")
    settle(qtbot, window)
    assert topics(tab) == ["codes", "id", "constant"]
    turn_to(window, "Classify")
    press(window, "Choose what to predict")
    assert tab.isVisible() and topics(tab)[0] == "missing_codes"


def test_the_question_offers_the_likeliest_class_first(opened, qtbot):
    window, tab = opened("titanic")
    tab.question.choices[0].click()
    settle(qtbot, window)
    target = window.session.data.class_attribute
    assert (target.name, target.labels, tab.question.isVisible()) == ("Survived", ("0", "1"), False)
    window.session.undo()
    settle(qtbot, window)
    choose(tab.question.others, "Pclass")
    assert window.session.data.class_attribute.name == "Pclass"


def test_nothing_is_an_answer(opened, qtbot):
    window, tab = opened("penguins")
    press(tab, "Nothing")
    settle(qtbot, window)
    assert window.session.data.class_index is None and not tab.question.isVisible()


def test_a_project_is_not_asked(opened, qtbot):
    window, tab = opened("penguins")
    window.session.resume(window.session.document, window.session.reading, is_saved=True)
    settle(qtbot, window)
    assert not tab.question.isVisible()
