"""Every window asks before it replaces a file that holds more than was read from it."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import saracura
from clicks import PATIENCE, key_of, settle
from crowded import ARFF, CSV_WITH_TITLE_AND_TOTALS, write_workbook
from saracura.schemes import Filter
from saracura_app.boundary.window import open_boundary
from saracura_app.viewer.window import open_viewer
from saracura_app.widgets import files


@pytest.fixture
def user(monkeypatch):
    """Types `path` into file dialogs, notes each question and gives it the `answer`."""

    class User:
        path, answer, questions = "", None, []

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(User.path), ""))
    monkeypatch.setattr(
        files, "ask", lambda _, question, answers: User.questions.append(question) or key_of(answers, User.answer)
    )
    return User


@pytest.mark.parametrize(("name", "loss"), [("notas.arff.xlsx", "the sheet 'Absences'"), ("marks.arff.csv", "totals")])
def test_a_name_that_only_contains_arff_is_not_saved_over(explorer, user, tmp_path, name, loss):
    write_workbook(tmp_path / "notas.arff.xlsx", other_sheets=["Absences"])
    (tmp_path / "marks.arff.csv").write_text(CSV_WITH_TITLE_AND_TOTALS)
    path = tmp_path / name
    before, session = path.read_bytes(), explorer(path).session
    session.apply_now(Filter.parse("Remove -R 1"))
    session.save(wait=True)
    user.path = path
    session.save(wait=True)
    (question,) = user.questions
    assert loss in question and path.read_bytes() == before and session.is_modified
    user.answer = "Replace"
    session.save(wait=True)
    assert list(saracura.read(path).positions) == ["p1", "p2"]
    session.apply_now(Filter.parse("Remove -R 1"))
    session.save(wait=True)
    assert len(user.questions) == 2 and not session.is_modified


def test_the_viewer_asks_about_comments_that_it_did_not_read(desktop, qtbot, user, tmp_path):
    (path := tmp_path / "a.arff").write_text(f"{ARFF}% Bia was ill\n")
    viewer = open_viewer([path])
    qtbot.waitUntil(lambda: viewer.sheet is not None, timeout=PATIENCE)
    viewer.sheet.session.save(wait=True)
    assert "Bia was ill" in user.questions[0] and "Bia was ill" in path.read_text()


def test_points_and_exports_ask_about_a_workbook_that_was_never_read(desktop, qtbot, user, tmp_path):
    user.path = write_workbook(tmp_path / "book.xlsx", other_sheets=["Absences"])
    before, window = user.path.read_bytes(), open_boundary()
    window.session.save_as(wait=True)
    assert files.ask_save(window, "Export the table", saracura.formats.WRITE_SUFFIXES, "table") is None
    assert ["the sheets 'Marks', 'Absences'" in each for each in user.questions] == [True, True]
    assert user.path.read_bytes() == before


def test_a_project_is_saved_again_freely_until_it_changes_on_disk(explorer, qtbot, user, tmp_path):
    window, user.path = explorer("iris"), tmp_path / "work.saracura"
    window.projects.save_as()
    window.projects.save_as()
    settle(qtbot, window)
    with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
        window.projects.open(user.path)
    window.projects.save()
    settle(qtbot, window)
    assert user.questions == []
    user.path.write_text("someone else's work")
    window.projects.save()
    assert "since it was read" in user.questions[0]


def test_enter_keeps_the_file(explorer, tmp_path):
    def press_enter():
        if box := QApplication.activeModalWidget():
            pressed.append(box.text())
            QTest.keyClick(box, Qt.Key.Key_Return)

    window, pressed, timer = explorer("iris"), [], QTimer()
    timer.timeout.connect(press_enter)
    timer.start(5)
    assert not files.may_overwrite(window, write_workbook(tmp_path / "book.xlsx", other_sheets=["Absences"]))
    timer.stop()
    assert len(pressed) == 1
