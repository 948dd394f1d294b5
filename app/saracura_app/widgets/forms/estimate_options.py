"""Controls that decide how honest an estimate is, for every tab that cross-validates."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QPushButton

from saracura.runtime.messages import Message, tr, translate
from saracura_app.widgets.basics import check_box, tip
from saracura_app.workspace.session import Session

_SPECIAL = {None: Message("(decide for me)"), "": Message("(nothing)")}


class MoreOptions(QPushButton):
    """A link that opens the seldom-used options. A tab adds its own to `form`."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("More options…"))
        self.setProperty("role", "link")
        self.groups = GroupMenu(session)
        self.as_shown = check_box(
            tr("Evaluate the rows as shown, as Weka does"),
            help=tr(
                "Normally a step that learns from the class or repeats rows is done again inside each fold, the "
                "roles that Saracura found are obeyed, and rows with no class stay out "
                "of the curves. Tick this to reproduce Weka's figures, which may then mislead."
            ),
        )
        self.popup = QFrame(self, Qt.WindowType.Popup)
        self.popup.setProperty("role", "popup")
        self.form = QFormLayout(self.popup)
        self.form.addRow(self.as_shown)
        self.form.addRow(tr("Keep together rows with the same"), self.groups)
        self.clicked.connect(self._open)

    def _open(self) -> None:
        self.popup.move(self.mapToGlobal(QPoint(0, self.height())))
        self.popup.show()
        self.as_shown.setFocus()


class GroupMenu(QComboBox):
    """Chooses the attribute whose rows stay in one fold."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.chosen: str | None = None
        self.setAccessibleName(tr("Keep together rows with the same"))
        self.setToolTip(
            tip(
                tr(
                    "Rows of one patient, slide or school resemble each other, so they must not be split up. The "
                    "attribute is then not learned from."
                )
            )
        )
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.activated.connect(self._picked)
        session.opened.connect(self.choose)

    def choose(self, group: str | None = None) -> None:
        self.chosen = group
        names = [attribute.name for attribute in self._session.data.attributes] if self.isVisible() else []
        self._values = [*_SPECIAL, *names, *([group] if group and group not in names else [])]
        self.clear()
        self.addItems([*map(translate, _SPECIAL.values()), *map(str, self._values[len(_SPECIAL) :])])
        self.setCurrentIndex(self._values.index(group))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.choose(self.chosen)

    def _picked(self, index: int) -> None:
        self.chosen = self._values[index]
