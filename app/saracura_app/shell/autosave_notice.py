"""The bar that says that autosaves are failing."""

from saracura.runtime.messages import tr
from saracura_app.widgets.notice import Notice
from saracura_app.workspace.recovery import AutosaveScheduler


class AutosaveNotice(Notice):
    """Stays until an autosave succeeds, the work is saved or the user dismisses it."""

    def __init__(self, autosaver: AutosaveScheduler) -> None:
        super().__init__(closable=True)
        autosaver.problem_changed.connect(self._show_problem)

    def _show_problem(self, problem: str) -> None:
        self.say(
            problem and tr("Autosave is failing, so save your work: a crash would lose it. {problem}", problem=problem),
            "warning",
        )
