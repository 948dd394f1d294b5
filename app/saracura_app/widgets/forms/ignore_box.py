"""The attributes that a method without a class should leave out."""

from PySide6.QtWidgets import QWidget

from saracura.runtime.messages import tr
from saracura.schemes.ignoring import IGNORE
from saracura.schemes.options import Field
from saracura_app.widgets.basics import button, column, label, row
from saracura_app.widgets.forms.class_menu import ClassMenu
from saracura_app.widgets.forms.editors import attributes
from saracura_app.widgets.forms.value_edit import ValueEdit
from saracura_app.workspace.session import Session


class IgnoreBox(QWidget):
    """The list of attributes to ignore, under the class, which is left out as well."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.edit = ValueEdit(Field("ignored", IGNORE, str, ""), "")
        self.edit.setPlaceholderText(tr("nothing more"))
        self.changed = self.edit.changed
        ignore = row(label(tr("Ignore")), (self.edit, 1), button(tr("Edit…"), self._tick))
        column(ClassMenu(session), ignore, parent=self, gap=6)
        session.opened.connect(self._clear)

    @property
    def setting(self) -> str:
        return self.edit.text()

    @setting.setter
    def setting(self, text: str) -> None:
        self.edit.enter(text)

    def _clear(self) -> None:
        self.edit.set_value("")

    def _tick(self) -> None:
        text = attributes.edit(self.setting, data := self._session.data, None, self)
        # Another table may have finished opening while the dialog was up.
        if text is not None and data.attributes == self._session.data.attributes:
            self.setting = text
