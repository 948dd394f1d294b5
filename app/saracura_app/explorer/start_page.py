"""What the Explorer shows while no data is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from saracura.runtime.messages import declared, tr
from saracura_app.shell.help_menu import show_manual
from saracura_app.shell.open_menus import recent_files
from saracura_app.widgets.basics import STRETCH, ElidedLabel, Scrolled, button, column, label, literal, panel, row
from saracura_app.workspace.session import Session
from saracura_data import SAMPLES, Sample
from saracura_resources import FOLDER

COLUMNS = 4


class StartPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        logo = QLabel(pixmap=QIcon(str(FOLDER / "icons/saracura.svg")).pixmap(68, 68))
        hint = label(tr("Open a spreadsheet, a CSV or an ARFF file, or drop one on this window."), "muted")
        open_button = button(tr("Open file…"), session.ask_open, "primary")
        open_button.setMinimumSize(130, 36)
        lessons = button(tr("Manual and lessons"), show_manual)
        lessons.setMinimumSize(160, 36)
        self.samples = {name: self._card(sample) for name, sample in SAMPLES.items()}
        grid = QGridLayout()
        grid.setSpacing(8)
        for i, each in enumerate(self.samples.values()):
            grid.addWidget(each, *divmod(i, COLUMNS))
        recent = [
            button(literal(path.name[:32]), partial(session.open, path), "link", str(path))
            for path in recent_files()[:4]
        ]
        name = column(STRETCH, label("Saracura", "title"), hint, STRETCH, gap=0)
        page = panel(
            row(logo, name, STRETCH, open_button, lessons, gap=12),
            *([row(label(tr("Recent"), "heading"), *recent, STRETCH)] if recent else []),
            label(tr("Samples"), "heading"),
            grid,
            gap=12,
        )
        page.setMaximumWidth(1040)
        content = panel(STRETCH, row(STRETCH, (page, 100), STRETCH), STRETCH, STRETCH, margin=20)
        column(Scrolled(content), parent=self)

    def _card(self, sample: Sample) -> QPushButton:
        about = tr("{about}\nSource: {credit}", about=declared(sample.about), credit=sample.credit)
        card = button("", lambda: self._session.open(sample.path), "card", about)
        card.setAccessibleName(sample.name)
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        lines = ElidedLabel(sample.name, "heading"), ElidedLabel(declared(sample.about), "muted")
        for line in lines:
            line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        card.setMinimumHeight(column(*lines, parent=card, margin=10, gap=1).sizeHint().height())
        return card
