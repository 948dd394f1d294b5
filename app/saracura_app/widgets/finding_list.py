"""The check of the data: a line for each finding with its fix, and the status bar's button that leads there."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QPushButton, QWidget

from saracura.runtime.messages import tr
from saracura_app.widgets.basics import STRETCH, Scrolled, action, button, clear, column, label, literal, row
from saracura_app.workspace.session import Session

if TYPE_CHECKING:
    from saracura.tasks.checks import Finding

FOLDED_LINES = 3
# The share of the window's height past which the list scrolls.
MAX_SHARE = 0.27


class FindingLine(QFrame):
    """One finding. Escape or Delete on any of its buttons dismisses it."""

    def __init__(self, finding: "Finding", session: Session) -> None:
        super().__init__()
        self.finding, self._checker = finding, session.checker
        self.setProperty("role", "warning" if finding.topic.is_warning else "info")
        self.text = label(finding.text, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fix = self._make_fix(session)
        self.dismiss = button("✕", partial(self._checker.dismiss, finding), "link", tr("Dismiss"))
        self.dismiss.setAccessibleName(tr("Dismiss"))
        buttons = [each for each in (self.fix, self.dismiss) if each]
        for each in buttons:
            each.setAccessibleDescription(self.text.text())
        row((self.text, 1), *buttons, parent=self, gap=6).setContentsMargins(10, 3, 4, 3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Delete):
            self._checker.dismiss(self.finding)
        else:
            super().keyPressEvent(event)

    def _make_fix(self, session: Session) -> QPushButton | None:
        remedies = self.finding.remedies
        if not remedies:
            can_reread = self.finding.topic == "reading" and session.reading and session.reading.path
            return button(tr("Change…"), session.rereading_asked.emit) if can_reread else None
        if len(remedies) == 1:
            return button(literal(remedies[0].label), partial(self._checker.apply, remedies[0]))
        fix = button(literal(remedies[0].label))
        fix.setMinimumWidth(fix.sizeHint().width() + 20)
        menu = QMenu(fix)
        for remedy in remedies:
            action(menu, literal(remedy.label), partial(self._checker.apply, remedy))
        menu.insertSeparator(menu.actions()[1])
        fix.setMenu(menu)
        return fix


class _ScrolledLines(Scrolled):
    """Asks for the height of its wrapped lines, up to a share of the window."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        content = self.widget()
        wanted = content.heightForWidth(self.width()) + 1 if content else 0
        return QSize(self.width(), min(wanted, round(MAX_SHARE * self.window().height())))


class FindingList(QWidget):
    """Shows the first few findings and folds the rest away. With none, it takes no room."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._checker = session, session.checker
        self.lines: list[FindingLine] = []
        self._is_unfolded = False
        self._content = QWidget()
        self._column = column(parent=self._content, gap=3)
        self._scrolled = _ScrolledLines(self._content)
        self._scrolled.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.more = button("", self._fold, "link")
        column(self._scrolled, row(self.more, STRETCH), parent=self, gap=0)
        self._checker.changed.connect(self._refresh)
        self._refresh()

    def _fold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._refresh()

    def _refresh(self) -> None:
        findings, focus = self._checker.findings, QApplication.focusWidget()
        focused = next((k for k, line in enumerate(self.lines) if focus and line.isAncestorOf(focus)), None)
        # One more line takes no more room than the button that would unfold it.
        folded = len(findings) - FOLDED_LINES if len(findings) > FOLDED_LINES + 1 else 0
        shown = findings if self._is_unfolded or not folded else findings[:FOLDED_LINES]
        clear(self._column)
        self.lines = [FindingLine(finding, self._session) for finding in shown]
        for line in self.lines:
            self._column.addWidget(line)
            line.show()
        more = tr("Show {count:,} more finding", "Show {count:,} more findings", count=folded)
        self.more.setText(tr("Show fewer") if self._is_unfolded else more)
        self.more.setVisible(bool(folded))
        self.setVisible(bool(findings))
        self._scrolled.updateGeometry()
        if focused is not None and self.lines:
            self.lines[min(focused, len(self.lines) - 1)].dismiss.setFocus()


class CheckButton(QPushButton):
    """Tells on every tab that the check has something to say. A click brings back what was dismissed."""

    def __init__(self, session: Session, show_list: Callable[[], object]) -> None:
        super().__init__()
        self._checker = session.checker
        self.setProperty("role", "link")
        self.clicked.connect(self._checker.restore)
        self.clicked.connect(lambda: show_list())
        self._checker.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        count, is_asking = self._checker.total, bool(self._checker.candidates)
        findings = tr("Data check: {count:,} finding", "Data check: {count:,} findings", count=count)
        self.setText(tr("Choose what to predict") if is_asking else findings)
        self.setVisible(is_asking or count > 0)
