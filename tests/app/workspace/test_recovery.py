"""Autosaves: when they are written, what they cost, and what is said when they fail or are damaged."""

import errno
import os
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QObject, QTimer

from clicks import PATIENCE, labels, press, start
from saracura.data import Attribute, Dataset, Kind
from saracura.history import Document
from saracura.history.edits.rows import InsertRows
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Filter
from saracura.storage.projects import Project, load_project, save_project
from saracura_app.boundary.window import open_boundary
from saracura_app.explorer.window import open_explorer
from saracura_app.viewer.window import open_viewer
from saracura_app.workspace import recovery
from support import sample


def test_work_is_kept_under_a_name_that_is_not_unicode(desktop, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "MILLISECONDS_OF_REST", 1)
    parent, project = QObject(), Project(Document(replace(sample("iris"), name="n\udcff")))
    autosaver = recovery.AutosaveScheduler(parent, lambda: project)
    autosaver.touch()
    qtbot.waitUntil(lambda: any(recovery.home().glob(f"*/{recovery.COPY}")), timeout=PATIENCE)
    assert len(load_project(next(recovery.home().glob(f"*/{recovery.COPY}"))).document.data) == 150
    autosaver.release()


class HeldRunner:
    """Takes jobs, and ends one only when the test says so."""

    def __init__(self, *_, **__):
        self.is_busy, self.started = False, []
        HeldRunner.last = self

    def start(self, job, done, failed):
        self.is_busy, self._done, self._failed = True, done, failed
        self.started.append(job.arguments[0])

    def end(self, error=None):
        self.is_busy = False
        self._failed(error) if error else self._done(None)

    def close(self):
        self.is_busy = False


@pytest.fixture
def schedule(desktop, monkeypatch):
    """A Keeper of the last item of a list, its timer, its runner and that list."""
    monkeypatch.setattr(recovery, "Runner", HeldRunner)
    parent, versions = QObject(), ["first"]
    autosaver = recovery.AutosaveScheduler(parent, lambda: versions[-1])
    yield autosaver, autosaver.findChild(QTimer), HeldRunner.last, versions
    autosaver.release()


def run_out(timer):
    assert timer.isActive()
    timer.stop()
    timer.timeout.emit()


def test_changes_that_keep_coming_put_no_autosave_off(schedule):
    autosaver, timer, runner, versions = schedule
    autosaver.touch()
    started = timer.timerId()
    autosaver.touch()
    assert timer.timerId() == started
    run_out(timer)
    versions.append("second")
    autosaver.touch()
    run_out(timer)
    versions.append("third")
    autosaver.touch()
    assert runner.started == ["first"]
    runner.end()
    assert runner.started == ["first", "third"]
    runner.end()
    assert not runner.is_busy and not timer.isActive()


def test_a_slow_autosave_does_not_lengthen_the_wait_for_the_next(schedule, monkeypatch):
    autosaver, timer, runner, _ = schedule
    autosaver.touch()
    run_out(timer)
    end = time.monotonic() + 4
    with monkeypatch.context() as later:
        later.setattr("time.monotonic", lambda: end)
        runner.end()
    autosaver.touch()
    assert timer.interval() == recovery.MILLISECONDS_OF_REST


def test_a_failure_is_told_once_and_tried_again_without_a_further_change(schedule):
    autosaver, timer, runner, _ = schedule
    told = []
    autosaver.problem_changed.connect(told.append)
    autosaver.touch()
    for error in (SaracuraError("Full."), SaracuraError("Full."), None):
        run_out(timer)
        runner.end(error)
    assert told == ["Full.", ""]


@pytest.mark.parametrize("open_window", [open_explorer, open_viewer, open_boundary])
def test_each_window_says_that_the_disk_is_full_until_it_is_not(desktop, qtbot, monkeypatch, open_window):
    def warnings():
        return [text for text in labels(window) if text.startswith("Autosave is failing")]

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(recovery, "MILLISECONDS_OF_REST", 1)
    monkeypatch.setattr(recovery, "MILLISECONDS_TO_RETRY", 20, raising=False)
    window = open_window()
    if open_window is open_viewer:
        window.new()
    session = window.sheet.session if open_window is open_viewer else window.session
    session.resume(Document(sample("iris")), None, is_saved=True)
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        session.apply_now(InsertRows(0))
        qtbot.waitUntil(lambda: bool(warnings()), timeout=30_000)
        session.apply_now(InsertRows(0))
        assert "no space left on device" in warnings()[0]
    qtbot.waitUntil(lambda: not warnings(), timeout=PATIENCE)


def test_a_folder_that_cannot_be_made_is_told(schedule):
    autosaver, timer, _, _ = schedule
    recovery.home().write_text("a file is in the way")
    autosaver.touch()
    run_out(timer)
    assert "cannot be written to" in autosaver.problem and recovery.find_recovery_folders() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: None,
        lambda folder: (folder / recovery.NAME).write_bytes(b"\xff\x00\xfe"),
        lambda folder: (folder / recovery.NAME).mkdir(),
        lambda folder: (folder / recovery.LOCK).write_bytes(bytes(20)),
        lambda folder: (folder / recovery.COPY).rename(folder / ".work-saving-0a1b2c3d.saracura"),
    ],
)
def test_work_in_a_damaged_folder_is_offered(desktop, qtbot, damage):
    (folder := recovery.home() / "crashed").mkdir(parents=True)
    save_project(Project(Document(sample("iris"))), folder / recovery.COPY)
    damage(folder)
    (recovery.home() / "empty").mkdir()
    (recovery.home() / "odd" / recovery.COPY).mkdir(parents=True)
    (recovery.home() / "stray").write_text("")
    window = open_explorer()
    qtbot.waitUntil(lambda: "Unsaved work from" in window.projects.offer.text)
    qtbot.wait(10)
    with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
        press(window.projects.offer, "Restore it")
    assert len(window.session.data) == 150 and not window.projects.offer.text


def test_work_that_cannot_be_read_can_be_discarded(desktop, qtbot):
    (folder := recovery.home() / "crashed").mkdir(parents=True)
    (folder / recovery.INDEX).write_text('{"root": ')
    offer = open_viewer().offer
    for text, button in (("Unsaved work", "Restore it"), ("cannot be restored", "Discard it")):
        qtbot.waitUntil(lambda text=text: text in offer.text, timeout=PATIENCE)
        qtbot.wait(10)
        press(offer, button)
    assert not folder.exists()


def test_a_long_column_of_strings_comes_back(monkeypatch, tmp_path):
    from saracura.storage import autosave

    monkeypatch.setattr(autosave, "MAX_COMPRESSED_VALUES", 0)
    monkeypatch.setattr(autosave, "TEXTS_AT_ONCE", 2)
    texts = ["a", None, "two\nlines", "ção]}", "e"]
    data = Dataset.build([Attribute("id", Kind.STRING)], [np.array(texts, object)])
    autosave.Autosaver(tmp_path).write(Project(Document(data)))
    assert autosave.load_autosave(tmp_path / recovery.INDEX).document.data.column(0).tolist() == texts


def test_a_large_project_writes_only_its_new_arrays_and_comes_back_whole(explorer, qtbot, monkeypatch, tmp_path):
    from saracura.storage import autosave

    def arrays():
        return {path: len(np.load(path).files) for path in folder.glob("*.npz")}

    monkeypatch.setattr(autosave, "MAX_COMPRESSED_VALUES", 0)
    (folder := tmp_path / "autosave").mkdir()
    window, saver = explorer("iris"), autosave.Autosaver(folder)
    result = start(qtbot, window.tab("Classify"))
    saver.write(window.projects.snapshot())
    first = arrays()
    saver.write(window.projects.snapshot())
    assert arrays() == first
    window.session.apply_now(Filter.parse("Normalize"))
    saver.write(window.projects.snapshot())
    assert len(arrays()) == 2 and first.items() < arrays().items()

    project = autosave.load_autosave(folder / recovery.INDEX)
    assert project.document.data.column(0).max() == 1 and project.document.undo().data.column(0).max() == 7.9
    assert project.tabs["classify"].results[0].result.figures()["correct"] == result.figures()["correct"]
    saver.write(Project(Document(sample("weather.nominal"))))
    assert len(arrays()) == 1
    (path,) = arrays()
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(SaracuraError, match="damaged"):
        autosave.load_autosave(folder / recovery.INDEX)
