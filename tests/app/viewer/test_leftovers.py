"""Windows other than the Explorer offer what a crash left."""

import pytest

from clicks import PATIENCE, press
from saracura.history import Document
from saracura.history.edits.rows import InsertRows
from saracura.storage.projects import Project, save_project
from saracura_app.boundary.window import open_boundary
from saracura_app.explorer.window import Explorer
from saracura_app.shell.window import Window
from saracura_app.viewer.dialog import EditDialog
from saracura_app.viewer.window import open_viewer
from saracura_app.workspace import recovery
from saracura_app.workspace.session import Session
from support import sample


@pytest.mark.parametrize(("open_window", "tab"), [(open_viewer, ""), (open_boundary, ""), (open_viewer, "preprocess")])
def test_a_table_comes_back_with_its_history_and_the_explorers_work_goes_there(desktop, qtbot, open_window, tab):
    def restored():
        return [each for each in Window.open_windows[-1].findChildren(Session) if len(each.data) == 151]

    (folder := recovery.home() / "crashed").mkdir(parents=True)
    (folder / recovery.NAME).write_text("iris")
    save_project(Project(Document(sample("iris")).apply(InsertRows(0)), current_tab=tab), folder / recovery.COPY)
    window = open_window()
    qtbot.waitUntil(lambda: "Unsaved work on iris" in window.offer.text)
    qtbot.wait(10)
    press(window.offer, "Restore it")
    qtbot.waitUntil(lambda: bool(restored()), timeout=PATIENCE)
    (session,) = restored()
    assert session.is_modified and session.document.can_undo and not window.offer.text
    assert isinstance(Window.open_windows[-1], Explorer) == bool(tab)


def test_the_edit_dialog_leaves_no_copy_behind(desktop, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "MILLISECONDS_OF_REST", 1)
    dialog = EditDialog(Document(sample("iris")))
    qtbot.addWidget(dialog)
    dialog.sheet.apply(InsertRows(0))
    qtbot.waitUntil(lambda: any(recovery.home().glob(f"*/{recovery.COPY}")), timeout=PATIENCE)
    dialog.accept()
    assert not any(recovery.home().iterdir())
