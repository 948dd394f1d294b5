"""Start, Stop and progress."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QWidget

from saracura.compute.jobs import Progress
from saracura.runtime.messages import tr, translate
from saracura_app.widgets.basics import ElidedLabel, button, column, row
from saracura_app.workspace.runner import Runner


class Activity(QWidget):
    """What a runner is doing and how far it has come. Blank while the runner is idle."""

    def __init__(self, runner: Runner, flat: bool = False) -> None:
        super().__init__()
        self._text = ElidedLabel(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        (row if flat else column)(self._text, self._bar, parent=self, gap=1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        runner.busy_changed.connect(self._set_busy)
        runner.progressed.connect(self._show)
        self._set_busy(runner.is_busy)

    def _set_busy(self, busy: bool) -> None:
        self._show(Progress(tr("Working")))
        self._text.setVisible(busy)
        self._bar.setVisible(busy)

    def _show(self, progress: Progress) -> None:
        self._text.setText(f"{translate(progress.text)}…")
        self._bar.setRange(0, 1000 if progress.total else 0)
        self._bar.setValue(int(1000 * progress.done / progress.total) if progress.total else 0)


def add_activity(status: QStatusBar, runner: Runner) -> None:
    """Show a runner's progress, and a Stop, in a status bar."""
    stop = button(tr("Stop"), runner.stop, "link")
    status.insertPermanentWidget(0, Activity(runner, flat=True))
    status.insertPermanentWidget(1, stop)
    status.setMinimumHeight(stop.sizeHint().height() + 6)
    stop.hide()
    runner.busy_changed.connect(stop.setVisible)


class RunBar(QWidget):
    def __init__(self, runner: Runner, start: Callable[[], object], text: str = "") -> None:
        super().__init__()
        self._runner, self._allowed = runner, True
        self.start_button = button(text or tr("Start"), start, "primary")
        self.start_button.setMinimumWidth(84)
        self.stop_button = button(tr("Stop"), runner.stop)
        row(self.start_button, self.stop_button, (Activity(runner), 1), parent=self)
        self.setMinimumHeight(30)
        runner.busy_changed.connect(self._update)
        self._update()

    def allow(self, allowed: bool) -> None:
        """Whoever forbids a start must show the reason."""
        self._allowed = allowed
        self._update()

    def _update(self) -> None:
        busy = self._runner.is_busy
        usable, other = (self.stop_button, self.start_button) if busy else (self.start_button, self.stop_button)
        usable.setEnabled(busy or self._allowed)
        # Qt would pass a disabled button's focus to whatever comes next.
        if other.hasFocus():
            usable.setFocus()
        other.setEnabled(False)
