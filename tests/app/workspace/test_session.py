import pytest

import saracura
from clicks import PATIENCE, key_of, settle
from saracura.schemes import Filter
from saracura_app.widgets import files
from support import sample


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer, in turn. Each question takes its answer's place."""
    waiting, asked = [], []
    monkeypatch.setattr(
        files, "ask", lambda _, question, answers: asked.append(question) or key_of(answers, waiting.pop(0))
    )
    return waiting, asked


@pytest.fixture
def changed(explorer, tmp_path):
    saracura.write(sample("iris"), tmp_path / "mine.arff")
    window = explorer(tmp_path / "mine.arff")
    window.session.apply_now(Filter.parse("Remove -R 1"))
    return window


def test_closing_with_unsaved_work_asks_first(changed, answers, tmp_path):
    waiting, asked = answers
    waiting += [None, "Save"]
    assert not changed.close()
    assert changed.close()
    assert asked == ["Save the changes to mine.arff?"] * 2
    assert len(saracura.read(tmp_path / "mine.arff").attributes) == 4


def test_undoing_every_change_or_choosing_a_class_leaves_nothing_to_save(changed):
    assert changed.windowTitle().startswith("mine.arff*")
    changed.session.undo()
    changed.session.apply_now(saracura.SetClass(None))
    assert not changed.session.is_modified


def test_saving_over_a_file_that_changed_on_disk_asks_first(changed, answers, tmp_path):
    waiting, asked = answers
    waiting.append(None)
    (tmp_path / "mine.arff").write_text("someone else's work")
    changed.session.save(wait=True)
    assert "has changed on disk" in asked[0]
    assert (tmp_path / "mine.arff").read_text() == "someone else's work"


def test_a_choice_in_reading_is_said_above_the_data(explorer, qtbot, tmp_path):
    (tmp_path / "days.csv").write_text("day,count\n03/04/2023,5\n05/06/2023,8\n")
    window = explorer(tmp_path / "days.csv")
    findings = window.tabs.currentWidget().findings
    qtbot.waitUntil(lambda: bool(findings.lines), timeout=PATIENCE)
    assert "first" in findings.lines[0].text.text() and findings.lines[0].fix.text() == "Change…"
    assert not window.bars.choices.text


def test_a_failed_save_leaves_the_table_unsaved(changed, qtbot, tmp_path):
    changed.session.save_to(tmp_path / "no folder" / "copy.arff")
    qtbot.waitUntil(lambda: bool(changed.bars.error.text), timeout=PATIENCE)
    assert changed.session.is_modified


def test_a_large_table_is_undone_on_a_thread_and_a_new_step_overtakes_that(changed, qtbot, monkeypatch):
    monkeypatch.setattr("saracura_app.workspace.session.FEW_CELLS", 0)
    session = changed.session
    session.apply_now(Filter.parse("Remove -R 1"))
    for move in (session.undo, session.undo, session.undo, session.redo):
        move()
    assert len(session.data.attributes) == 3
    settle(qtbot, session)
    assert len(session.data.attributes) == 4
    session.undo()
    session.apply_now(Filter.parse("Normalize"))
    settle(qtbot, session)
    assert [step.name for step in session.document.steps] == ["Remove", "Normalize"]
