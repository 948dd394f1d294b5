"""Copies of unsaved work, away from any window."""

from dataclasses import replace

from PySide6.QtCore import QObject

from clicks import PATIENCE
from saracura.data import Document
from saracura.project import Project, load_project
from saracura_app import recovery
from support import sample


def test_work_is_kept_under_a_name_that_is_not_unicode(desktop, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "MILLISECONDS_OF_REST", 1)
    parent, project = QObject(), Project(Document(replace(sample("iris"), name="n\udcff")))
    keeper = recovery.Keeper(parent, lambda: project)
    keeper.touch()
    qtbot.waitUntil(lambda: any(recovery.home().glob(f"*/{recovery.COPY}")), timeout=PATIENCE)
    assert len(load_project(next(recovery.home().glob(f"*/{recovery.COPY}"))).document.data) == 150
    keeper.release()
