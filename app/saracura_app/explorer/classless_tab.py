"""What the tabs share whose schemes leave out the class, and whose results can become steps on the data."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from saracura.distance.space import drop_ignored, release_class
from saracura.history.steps import SetClass
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr
from saracura.schemes import Filter, Scheme
from saracura.schemes.ignoring import range_outside_space
from saracura.tasks.anomalies import Anomalies
from saracura.tasks.clustering import Clustering
from saracura_app.explorer.pages import Entry
from saracura_app.explorer.work_tab import WorkTab, refuse_problems
from saracura_app.widgets.basics import action
from saracura_app.widgets.forms.ignore_box import IgnoreBox
from saracura_app.widgets.forms.scheme_editor import SchemeEditor
from saracura_app.workspace.session import Session

R = TypeVar("R", bound=Clustering | Anomalies)


class ClasslessTab(WorkTab[R]):
    def __init__(self, session: Session, report: Callable[[R], str], family: type[Scheme], first: str) -> None:
        super().__init__(session, report)
        self.editor: SchemeEditor[Any] = SchemeEditor(family, first, lambda: session.data, memory=family.family)
        self.ignored = IgnoreBox(session)
        self.controls = {"scheme": self.editor, "ignored": self.ignored}
        self.lay_out(self.editor, self.ignored)
        self.editor.changed.connect(self.review)
        self.ignored.changed.connect(self.review)

    def check(self) -> None:
        refuse_problems(self.editor)
        self.editor.scheme.check(drop_ignored(release_class(self.session.document.settled), self.ignored.setting))

    def extend_menu(self, menu: QMenu, entry: Entry[R]) -> None:
        action(menu, tr("Restore the settings"), lambda: self.editor.set_scheme(entry.result.scheme))

    def listed(self, result: R, report: str, headline: str, notes: Iterable[str]) -> Entry[R]:
        about = Message(
            "{name}, on {count:,} attribute",
            "{name}, on {count:,} attributes",
            count=len(result.model.space.names),
            name=result.data.name,
        )
        return Entry(result, report, str(result.scheme), about, headline, tuple(notes))


def repeat_as_step(session: Session, result: Clustering | Anomalies, name: str, **options: Any) -> None:
    """Apply the filter with this name to the attributes that the result used, whatever has been added since."""

    def tell() -> None:
        if session.document.steps[-1:] == (step,):
            session.said.emit(
                tr("Applied {name}. It is among the steps in Preprocess, and Undo takes it back.", name=name)
            )

    # A filter leaves any class out, so one that the result used must stop being the class.
    data = release_class(session.data)
    try:
        options["ignored"] = range_outside_space(result.model.space, result.data, data)
    except SaracuraError as error:
        session.failed.emit(error)
        return
    if data is not session.data:
        session.apply_now(SetClass(None))
    step = Filter.named(name)(**options)
    session.changed.connect(tell, Qt.ConnectionType.SingleShotConnection)
    session.apply(step)
