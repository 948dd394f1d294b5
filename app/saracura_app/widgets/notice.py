"""A bar that says something to the user, with buttons for what can be done about it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from saracura.runtime.messages import tr, translate
from saracura_app.widgets.basics import button, clear, column, label, literal, row, set_role

LONGEST = 700


class Notice(QFrame):
    """Hidden until it has something to say. A `narrow` one puts its buttons under the text, one below another."""

    def __init__(self, narrow: bool = False, closable: bool = False) -> None:
        super().__init__()
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._closable = closable
        self._align = Qt.AlignmentFlag.AlignLeft if narrow else Qt.AlignmentFlag.AlignVCenter
        self._buttons = (column if narrow else row)(gap=6)
        (column if narrow else row)((self._text, 1), self._buttons, parent=self, gap=6).setContentsMargins(10, 6, 8, 6)
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def say(self, text: str, level: str = "info", actions: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Show a text, or hide the bar if it is empty. Levels: info, warning, error."""
        set_role(self, level)
        text = translate(text)
        self._text.setText(text if len(text) <= LONGEST else text[:LONGEST] + "…")
        clear(self._buttons)
        for name, clicked in (actions or {}).items():
            caption = self.fontMetrics().elidedText(translate(name), Qt.TextElideMode.ElideMiddle, 260)
            self._buttons.addWidget(button(literal(caption), clicked), 0, self._align)
        if self._closable:
            self._buttons.addWidget(button(tr("Dismiss"), self.hide, "link"), 0, self._align)
        self.setVisible(bool(text))
