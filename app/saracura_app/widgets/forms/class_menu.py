"""The drop-down that chooses the class."""

from PySide6.QtWidgets import QWidget

from saracura.data import Attribute, Kind
from saracura.history.role_steps import choose_class
from saracura.runtime.messages import tr, translate
from saracura_app.widgets.basics import combo, label, row
from saracura_app.workspace.session import Session


class ClassMenu(QWidget):
    """There is one class for all tabs, and choosing it is a step like any other."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: tuple[Attribute, ...] | None = None
        self.menu = combo(tr("Class"), chosen=self._choose)
        row(label(tr("Class")), (self.menu, 1), parent=self)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        data = self._session.data
        if data.attributes is not self._listed:
            self._listed = data.attributes
            kinds = {kind: translate(kind.caption) for kind in Kind}
            self.menu.clear()
            self.menu.addItems([tr("No class"), *(f"{each.name} ({kinds[each.kind]})" for each in data.attributes)])
        self.menu.setCurrentIndex(0 if data.class_index is None else data.class_index + 1)

    def _choose(self) -> None:
        data, j = self._session.data, self.menu.currentIndex() - 1
        if (None if j < 0 else j) != data.class_index:
            self._session.apply_now(choose_class(data, None if j < 0 else data.attributes[j].name))
