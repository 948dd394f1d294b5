"""One classifier's picture, with its errors, kept up to date."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from uuid import UUID

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QToolTip

from saracura.boundary.edits import Pointer, find_rows_under
from saracura.boundary.fitting import ErrorEstimate, estimate
from saracura.boundary.painting import FULL_STEP, Painting, Scene, paint, paint_finely, scores_at
from saracura.boundary.plane import Plane
from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.history import Document
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import join_messages, tr, translate
from saracura.schemes import Classifier
from saracura_app.boundary.scheduler import LatestJobScheduler, Request
from saracura_app.plots.boundary.plot import BoundaryPlot, Layers
from saracura_app.plots.export import PNG_SCALE
from saracura_app.plots.scatter.points import REACH, row_details
from saracura_app.widgets.basics import MARGIN, ElidedLabel, button, column, label, panel, row, tip
from saracura_app.widgets.notice import Notice

REST_MS, SLOW_MS = 150, 700
SECONDS_AT_REST = 0.6
"""How long may be spent on asking about more pixels, once the mouse rests."""
MAX_LISTED = 8


class Pane(QFrame):
    painted = Signal()
    """Emitted when the picture of the newest state is finished."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.plot, self.notice = BoundaryPlot(), Notice()
        self.title = ElidedLabel(role="subtitle")
        self.errors, self.estimate = _MetricLabel(), _MetricLabel()
        self.scene: Scene | None = None
        self.origin: Document | None = None
        self.painter, self._tester = LatestJobScheduler(self), LatestJobScheduler(self)
        self._scheme: Classifier | None = None
        self._points, self._layers = (self.plot.data, self.plot.plane), Layers()
        self._pictured = ""
        self._tested: UUID | None = None
        self._hover: Pointer | None = None
        self.hover_timer = QTimer(self, singleShot=True)
        self._wait = panel(row(label(tr("Working…"), "muted"), button(tr("Stop"), self.stop, "link"), gap=2))
        self._wait.hide()
        self._rest, self._slow = (QTimer(self, interval=ms, singleShot=True) for ms in (REST_MS, SLOW_MS))
        self.plot.tools.insertWidget(0, self.title, 100)
        self.plot.tools.insertWidget(1, self._wait)
        column((self.plot, 1), self.notice, row((self.errors, 1), (self.estimate, 1)), parent=self, margin=MARGIN)
        self.plot.view_changed.connect(self.refresh)
        self.plot.hovered.connect(self._note_hover)
        self.plot.pressed.connect(lambda: self._note_hover(None))
        self.hover_timer.timeout.connect(self._ask_about_hover)
        self.painter.failed.connect(self._refuse)
        self.painter.settled.connect(self._end_wait)
        self._tester.failed.connect(self._show_no_estimate)
        self._rest.timeout.connect(self._at_rest)
        self._slow.timeout.connect(self._say_slow)
        self.painter.runner.warm_up()

    @property
    def is_settled(self) -> bool:
        """Whether the picture and both error rates are final."""
        return not (self.painter.is_busy or self._tester.is_busy or self._rest.isActive())

    def show_scheme(self, scheme: Classifier, data: Dataset, plane: Plane, layers: Layers) -> None:
        """Show these points at once, and the picture that the scheme makes of them when it comes."""
        if scheme != self._scheme:
            self.title.setText(scheme.short_title())
        self._scheme, self._points, self._layers = scheme, (data, plane), layers
        # The worker starts first, and the points are drawn meanwhile.
        self.refresh()
        self.plot.show_points(data, plane, layers)

    def rest(self) -> None:
        self._scheme = None
        self._blank()

    def refresh(self) -> None:
        scheme, (data, plane), layers = self._scheme, self._points, self._layers
        if not scheme:
            return
        if not len(data):
            self._blank()
            self.notice.say(
                tr("There are no points yet. Choose a class and click on the canvas, or start from a preset.")
            )
        else:
            scene = Scene(scheme, data, plane, self.plot.view(), layers.margins, layers.hulls)
            self.scene = scene = scene.after(self.scene)
            self._want(scene, Job(paint, scene, glimpse=self._pictured != scheme.name))
            self._rest.stop()
            if scene.model_key != self._tested:
                self._tested = None
                self._tester.forget()
                self.estimate.fade()
            if not self._slow.isActive():
                self._slow.start()

    def stop(self) -> None:
        self.painter.stop()
        self._tester.stop()
        self._blank()
        self.notice.say(tr("Stopped."), "info", {tr("Try again"): self.refresh})

    def sharpen(self, done: Callable[[], object]) -> None:
        """Paint at the resolution of an export, and then call `done`."""

        def show(scene: Scene, painting: Painting) -> None:
            self._show(scene, painting)
            done()

        if self.scene:
            scene = replace(self.scene, view=self.plot.view(PNG_SCALE))
            self.painter.runner.start(Job(paint_finely, scene), partial(show, scene), self._refuse)
        else:
            done()

    def _want(self, scene: Scene, job: Job[Painting], is_extra: bool = False) -> None:
        def show(painting: Painting) -> None:
            if not (is_extra and painting.picture.is_coarse):
                self._show(scene, painting)
            if scene is self.scene and not painting.picture.is_coarse and not is_extra:
                self._rest.start()
                self.painted.emit()

        self.painter.submit(Request(job, show, _topic(scene), is_extra))

    def _show(self, scene: Scene, painting: Painting) -> None:
        # A picture of other attributes would be wrong, where one of a moment ago is only late.
        if not self.scene or _topic(scene)[1:] != _topic(self.scene)[1:]:
            return
        self._pictured = scene.scheme.name
        self.plot.show_painting(painting, scene.data)
        self._end_wait()
        if painting.marks:
            self.errors.show_metric(*painting.marks.words)
        else:
            self.errors.fade()

    def _at_rest(self) -> None:
        scene, painting = self.scene, self.plot.painting
        if not (scene and painting):
            return
        if (step := painting.affordable_step(SECONDS_AT_REST)) < FULL_STEP:
            self._want(scene, Job(paint, scene, step), is_extra=True)
        if scene.model_key != self._tested:
            job = Job(estimate, scene.scheme, scene.data, scene.plane, self.origin)
            self._tester.submit(Request(job, self._show_estimate, _topic(scene)))
            self._tested = scene.model_key

    def _show_estimate(self, result: ErrorEstimate) -> None:
        self.estimate.show_metric(*result.words, *result.notes)

    def _show_no_estimate(self, error: SaracuraError) -> None:
        self.estimate.show_metric("–", error.message)

    def _say_slow(self) -> None:
        if self.painter.is_behind:
            self._wait.show()
            self.errors.fade()

    def _end_wait(self) -> None:
        self._slow.stop()
        if self.painter.is_behind:
            self._slow.start()
        self._wait.hide()
        if self.scene:
            self.notice.hide()

    def _refuse(self, error: SaracuraError) -> None:
        self._blank()
        self.notice.say(error.message, "warning")

    def _blank(self) -> None:
        self.scene = None
        for follower in (self.painter, self._tester):
            follower.forget()
        self._rest.stop()
        self._end_wait()
        self.plot.show_painting(None, self.plot.data)
        self.errors.show_metric("–", tr("misclassified"))
        self.estimate.show_metric("–", tr("cross-validated error"))

    def _note_hover(self, spot: Pointer | None) -> None:
        self._hover = spot
        if not spot or self.hover_timer.interval():
            QToolTip.hideText()
        self.hover_timer.start()

    def _ask_about_hover(self) -> None:
        if self.scene and (spot := self._hover):
            job = Job(scores_at, self.scene, spot.x, spot.y)
            self.painter.runner.start(job, partial(self._tell, spot), lambda _: None, key="hover")

    def _tell(self, spot: Pointer, scores: Floats) -> None:
        plot = self.plot
        if not self._hover or not self.scene or plot.is_held:
            return
        data, plane = self.scene.data, self.scene.plane
        axes = (
            (data.attributes[data.index(name)], at[0])
            for name, at in zip((plane.x, plane.y), spot.around(), strict=True)
        )
        lines = [";  ".join(f"{each.name} = {translate(each.caption(value) or '?')}" for each, value in axes)]
        ranked = sorted(zip(scores.tolist(), data.class_attribute.labels, strict=False), key=lambda pair: -pair[0])
        lines += (
            [f"{name}: {score:.0%}" for score, name in ranked[:MAX_LISTED]] if scores.any() else [tr("Unclassified")]
        )
        if plot.layers.points and len(rows := find_rows_under(data, plane, spot, REACH)):
            lines += ["", row_details(data, int(rows[0]), 6)]
        at = plot.canvas.mapToGlobal(plot.pixel_of(spot.x, spot.y).toPoint())
        QToolTip.showText(at, tip("\n".join(lines)), plot.canvas)


def _topic(scene: Scene) -> tuple[object, ...]:
    return scene.scheme, scene.plane.x, scene.plane.y, scene.data.class_attribute.name


class _MetricLabel(QFrame):
    """A headline metric, which turns grey while it is out of date."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.number, self.caption = ElidedLabel(role="metric"), ElidedLabel(role="muted")
        column(self.number, self.caption, parent=self, gap=0).setContentsMargins(12, 5, 6, 7)

    @property
    def text(self) -> str:
        """The metric's text, or nothing while it is out of date."""
        return f"{self.number.text()} {self.caption.text()}" if self.number.isEnabled() else ""

    def show_metric(self, metric: str, caption: str, *notes: str) -> None:
        self.number.setText(metric)
        self.number.setEnabled(True)
        self.caption.setText(caption)
        self.caption.setToolTip(tip(join_messages((caption, *notes), "\n")))

    def fade(self) -> None:
        self.number.setEnabled(False)
