"""The question of what to predict, for a file that does not say."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton

from saracura.runtime.messages import tr
from saracura_app.widgets.basics import STRETCH, button, clear, combo, label, literal, row
from saracura_app.workspace.session import Session

WIDEST_NAME = 110


class ClassQuestion(QFrame):
    """Blocks nothing: until it is answered, the last attribute is the class."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._checker = session, session.checker
        self._offered: list[str] = []
        self._listed: object = None
        self.choices: list[QPushButton] = []
        self.setProperty("role", "info")
        self._buttons = row(gap=6)
        self.others = combo(tr("Another attribute to predict"), chosen=self._choose_other)
        self.others.setMinimumContentsLength(6)
        self.others.setPlaceholderText(tr("Another…"))
        nothing = button(
            tr("Nothing"), partial(self._checker.answer, None), help=tr("Have no class, as for clusters or rules")
        )
        question = label(tr("What do you want to predict?"), "heading")
        self._row = row(question, self._buttons, self.others, nothing, STRETCH, parent=self, gap=6)
        self._row.setContentsMargins(10, 6, 8, 6)
        self._checker.changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_choices()

    def _fit_choices(self) -> None:
        """Hide the less likely choices for which there is no room. They are still among the others."""
        for each in self.choices:
            each.show()
        for each in reversed(self.choices[1:]):
            self._buttons.invalidate()
            self._row.invalidate()
            each.setVisible(self._row.minimumSize().width() <= self.width())

    def _refresh(self) -> None:
        names, attributes = self._checker.candidates, self._session.data.attributes
        if names != self._offered:
            self._offered, self.choices = names, []
            clear(self._buttons)
            for k, name in enumerate(names):
                caption = literal(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, WIDEST_NAME))
                answer, help = partial(self._checker.answer, name), tr("Predict '{name}'", name=name)
                self.choices.append(button(caption, answer, "" if k else "primary", help))
                self._buttons.addWidget(self.choices[-1])
            self._fit_choices()
        if names and attributes is not self._listed:
            self._listed = attributes
            self.others.clear()
            self.others.addItems([each.name for each in attributes])
        self.others.setCurrentIndex(-1)
        self.setVisible(bool(names))

    def _choose_other(self) -> None:
        self._checker.answer(self.others.currentText())
