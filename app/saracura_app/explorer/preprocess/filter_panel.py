"""Choosing a filter and applying it."""

from contextlib import suppress

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr
from saracura.schemes import Filter
from saracura_app.explorer.work_tab import refuse_problems
from saracura_app.widgets.basics import column, label
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.run_bar import RunBar
from saracura_app.workspace.session import Session


class FilterPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.editor = SchemeEditor(Filter, "Normalize", lambda: session.data, memory="preprocess/filter")
        self._about = label(role="muted", wrap=True)
        self.notice = Notice(narrow=True)
        self.run_bar = RunBar(session.runner, self.apply, tr("Apply"))
        column(
            label(tr("Filter"), "heading"), (self.editor, 1), self._about, self.notice, self.run_bar, parent=self, gap=6
        )
        self.editor.changed.connect(self.review)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.run_bar.start_button.click)
        QShortcut(QKeySequence("Ctrl+."), self, self.run_bar.stop_button.click)

    def review(self) -> None:
        """Allow Apply, or say what stands in its way."""
        self._about.setText(self.editor.scheme.summary())
        self.notice.hide()
        try:
            refuse_problems(self.editor)
            self.editor.scheme.check(self._session.data)
            with suppress(SaracuraError):
                self._about.setText(self.editor.scheme.effect(self._session.data) or self._about.text())
        except SaracuraError as error:
            self._say(error, "warning")
        self.run_bar.allow(self.notice.isHidden())
        self._about.setVisible(self.notice.isHidden())

    def apply(self) -> None:
        self.review()
        self._session.apply(self.editor.scheme, self._say)

    def _say(self, error: SaracuraError, level: str = "error") -> None:
        self.notice.say(error.message, level, self._session.quick_fixes(error))
        self._about.hide()
