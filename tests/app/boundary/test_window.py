"""The window, used with the mouse."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog, QInputDialog, QPushButton, QSlider, QToolTip

import saracura
from saracura.compute.jobs import Job
from saracura.history import Document
from saracura.schemes import Filter
from saracura.storage.projects import save_project
from saracura_app import theme
from saracura_app.boundary import scheduler
from saracura_app.boundary.point_editor import Tool
from saracura_app.boundary.window import open_boundary
from saracura_app.cli.dispatch import run
from saracura_app.shell.window import Window
from saracura_app.widgets import files
from support import sample

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        window.resize(1280, 720)
        qtbot.waitExposed(window)

    @property
    def pane(self):
        return self.window.panes[0]

    @property
    def data(self):
        return self.window.session.data

    def wait(self, until):
        self.qtbot.waitUntil(lambda: bool(until()), timeout=60_000)

    def picture(self):
        QApplication.processEvents()
        self.wait(lambda: not any(pane.painter.is_busy for pane in self.window.shown_panes))
        return self.pane.plot.painting.picture

    def press(self, widget):
        QTest.mouseClick(widget, LEFT, pos=QPoint(9, widget.height() // 2))

    def take(self, tool):
        self.press(self.window.toolbox.tools[tool])

    def pixel(self, place):
        return self.pane.plot.pixel_of(*place).toPoint()

    def click(self, place, button=LEFT):
        QTest.mouseClick(self.pane.plot.canvas.viewport(), button, pos=self.pixel(place))

    def stroke(self, start, *places, before_release=lambda: None):
        canvas, pixels = self.pane.plot.canvas.viewport(), [self.pixel(place) for place in (start, *places)]
        QTest.mousePress(canvas, LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(canvas, pixel, 15)
        before_release()
        QTest.mouseRelease(canvas, LEFT, pos=pixels[-1])

    def colour_at(self, place):
        self.picture()
        return self.pane.plot.canvas.viewport().grab().toImage().pixelColor(self.pixel(place))


@pytest.fixture
def user(desktop, qtbot):
    return User(qtbot, open_boundary())


def test_points_are_added_and_moved_with_the_keys(user):
    def press(*keys):
        for key in keys:
            QTest.keySequence(user.pane.plot.canvas, key)

    user.window.open_preset()
    QApplication.processEvents()
    press("Return", *["Right"] * 5, "Shift+Right", "Return")
    first, second = (user.pixel(place) for place in zip(user.data.column(0), user.data.column(1), strict=True))
    assert (second - first - QPoint(51, 0)).manhattanLength() <= 1
    user.take(Tool.MOVE)
    press("Space", "Up", "Up", "Space")
    moved = user.pixel((user.data.column(0)[1], user.data.column(1)[1]))
    assert (moved - second - QPoint(0, -20)).manhattanLength() <= 1
    assert [step.describe() for step in user.window.session.document.steps] == ["Add", "Add", "Move"]


def test_other_points_end_a_gesture(user):
    def open_another():
        user.window.open_preset("XOR")
        assert [key.text for key in user.pane.plot.legend.keys[:3]] == ["A", "B", "misclassified"]

    user.take(Tool.ADD)
    user.stroke((5, 5), before_release=open_another)
    assert len(user.data) == 150


def test_drawing_on_a_blank_canvas(user, monkeypatch, tmp_path):
    window, toolbox = user.window, user.window.toolbox
    window.schemes.editors[0].enter("IBk")
    window.open_preset()
    QApplication.processEvents()
    assert "no points" in user.pane.notice.text
    user.click((2, 2))
    assert set(np.unique(user.picture().labels)) == {0} and not user.pane.notice.text

    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<b>a&b</b>", True))
    user.press(toolbox.add_class)
    user.click((8, 8))
    assert user.data.text(1, 2) == "<b>a&b</b>"
    assert user.data.column(0) == pytest.approx([2, 8], abs=0.06)
    for place, label in (((1, 4), 0), ((9, 6), 2)):
        assert abs(user.colour_at(place).hue() - theme.series_colour(label).hue()) <= 2

    monkeypatch.setattr(theme, "_chosen", {})
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("red"))
    user.press(toolbox.colour)
    assert user.colour_at((9, 6)).hue() == 0

    def follows_before_release():
        assert user.colour_at((8, 8)).hue() != 0
        assert user.data.column(0)[1] > 7

    user.take(Tool.MOVE)
    user.stroke((8, 8), (5, 5), (3, 3), (1, 1), before_release=follows_before_release)
    assert user.data.column(0) == pytest.approx([2, 1], abs=0.06)

    user.take(Tool.SPRAY)
    user.stroke((8, 3), before_release=lambda: user.wait(lambda: len(window.hand.data) >= 7))
    count = len(user.data)
    assert np.hypot(user.data.column(0)[2:] - 8, user.data.column(1)[2:] - 3).max() < 1.5
    user.press(toolbox.undo)
    assert len(user.data) == 2
    user.press(toolbox.redo)
    assert len(user.data) == count

    user.take(Tool.RELABEL)
    user.stroke((2, 4), (2, 0))
    assert (user.data.target == 2).all()
    user.take(Tool.ERASE)
    user.stroke((5, 3.5), (10, 3.5), (10, 2.5), (5, 2.5))
    assert len(user.data) == 2
    user.click((1, 1), RIGHT)
    assert user.data.column(0) == pytest.approx([2], abs=0.06)

    questions = []
    monkeypatch.setattr(files, "ask", lambda _, question, *answers: questions.append(question))
    assert not window.close() and len(questions) == 1
    window.session.save_to(tmp_path / "points.arff", wait=True)
    saved = saracura.read(tmp_path / "points.arff")
    assert saved.attributes == user.data.attributes and np.array_equal(saved.column(0), user.data.column(0))
    window.send_to_explorer()
    assert Window.open_windows[-1].session.data is user.data
    user.press(toolbox.clear)
    assert not len(user.data) and user.pane.plot.painting is None


def test_two_schemes_zoom_hover_and_export(user, tmp_path):
    window = user.window
    user.press(window.schemes.compare)
    user.click((user.data.column(0)[0], user.data.column(1)[0]), RIGHT)
    before = user.picture().view
    left, right = (pane.plot for pane in window.shown_panes)
    assert [plot.painting.marks.judged for plot in (left, right)] == [149, 149]
    assert right.painting.marks.support is None and len(left.painting.marks.support)

    canvas, at = left.canvas.viewport(), QPointF(user.pixel((5, 5)))
    keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(at, canvas.mapToGlobal(at), QPoint(), QPoint(0, 240), Qt.MouseButton(0), keys, phase, False)
    QApplication.sendEvent(canvas, wheel)
    after = user.picture().view
    assert np.ptp(after.x) < 0.8 * np.ptp(before.x) and after.width == before.width
    assert right.painting.picture.view.x == pytest.approx(after.x, abs=0.05)

    QTest.mouseMove(canvas, user.pixel((5, 8)))
    user.wait(lambda: "C: 67%" in QToolTip.text())

    for suffix, start in ((".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")):
        left.export(path := tmp_path / f"both{suffix}")
        user.wait(path.exists)
        assert path.read_bytes().startswith(start)
    assert QImage(str(tmp_path / "both.png")).width() > 4 * canvas.width()


def test_axes_slices_and_reasons(user):
    window, planes = user.window, user.window.planes
    window.open_document(Document(sample("iris")))
    planes.choose("petallength", "petalwidth")
    user.picture()
    assert user.pane.errors.text.startswith("6 of 150") and "without the other 2" in planes.note.text()
    user.press(planes.use_all)
    before = user.picture().labels
    # Weka's SMO gets 5 of all iris's training rows wrong.
    assert user.pane.errors.text.startswith("5 of 150")
    handle = planes.findChildren(QSlider)[-1]
    handle.setValue(handle.maximum())
    assert np.mean(user.picture().labels != before) > 0.05

    window.schemes.editors[0].enter("Id3")
    user.wait(lambda: "Id3 needs nominal attributes" in user.pane.notice.text)
    window.schemes.editors[0].enter("J48")
    window.open_document(Document(sample("weather.nominal")))
    assert "two numeric attributes" in window.reason.text and not window.shown_panes
    window.open_document(Document(sample("cpu")))
    user.press(window.reason.findChildren(QPushButton)[-1])
    user.wait(lambda: window.shown_panes)
    assert not user.picture().is_coarse and not window.reason.text


def test_edits_keep_their_history(user, tmp_path):
    origin = Document(sample("iris.2D")).apply(Filter.parse("Resample -Z 200"))
    user.window.open_document(origin)
    user.picture()
    user.take(Tool.ADD)
    user.click((3, 2))
    user.wait(lambda: "no fair estimate" in user.pane.estimate.text)
    save_project(user.window.session.autosaver.unsaved(), tmp_path / "kept.saracura")
    # As after a crash, it is read by a process that has never seen this window.
    program = "from saracura.storage.projects import *; print(len(load_project(Path('kept.saracura')).document.data))"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).split() == [b"301"]
    user.window.send_to_explorer()
    document = Window.open_windows[-1].session.document
    assert len(document.data) == 301 and document.steps[0].leaks and len(document.undo().data) == 300


def test_the_newest_wish_wins_and_a_stuck_job_is_killed(desktop, qtbot, monkeypatch):
    monkeypatch.setattr(scheduler, "LIMIT", 0.2)
    shown, autosaver = [], scheduler.LatestJobScheduler(desktop)
    for number in range(50):
        autosaver.submit(scheduler.Request(Job(abs, -number), shown.append, "numbers"))
    qtbot.waitUntil(lambda: not autosaver.is_busy, timeout=30_000)
    assert shown in ([0, 49], [49])
    autosaver.submit(scheduler.Request(Job(time.sleep, 3600), shown.append, "sleep"))
    qtbot.wait(100)
    autosaver.submit(scheduler.Request(Job(abs, -7), shown.append, "numbers"))
    qtbot.waitUntil(lambda: not autosaver.is_busy, timeout=30_000)
    autosaver.runner.close()
    assert shown[-2:] == [49, 7]


def test_the_command_writes_a_picture_with_no_display(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    words = ["boundary", "iris.2D", "-s", "SMO -C 2", "--out", tmp_path / "iris.png", "--json"]
    done = subprocess.run([Path(sys.executable).with_name("saracura"), *words], env=environment, capture_output=True)
    assert (json.loads(done.stdout)["incorrect"], done.stderr) == (7, b"")
    image = QImage(str(tmp_path / "iris.png"))
    pixels = np.frombuffer(image.constBits(), np.uint32)
    for label, (across, down) in enumerate([(0.12, 0.7), (0.25, 0.35), (0.95, 0.35)]):
        colour = image.pixelColor(round(across * image.width()), round(down * image.height()))
        assert abs(colour.hue() - QColor(theme.CLASS_COLOURS[label]).hue()) <= 5
        # Only the points and the legend have the class's full colour, and one marker covers under 400 pixels.
        assert np.count_nonzero(pixels == QColor(theme.CLASS_COLOURS[label]).rgba()) > 2000


def test_the_command_reports_and_refuses(capsys, desktop, tmp_path):
    assert run(["boundary", "--preset", "xor", "-s", "ZeroR", "-s", "IBk", "--json"]) == 0
    values = json.loads(capsys.readouterr().out)
    assert (values["incorrect"], values["second"]["incorrect"]) == (75, 0)
    for words, reason in (
        (["vote", "--json"], "two numeric"),
        (["iris", "--out", str(tmp_path / "iris.bmp")], ".png"),
        (["iris", "--out", str(tmp_path / "no" / "iris.png")], "iris.png"),
    ):
        assert run(["boundary", *words]) == 1
        assert reason in capsys.readouterr().err
