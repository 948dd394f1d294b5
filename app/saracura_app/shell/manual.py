"""The manual, in a window of its own."""

import re
from importlib.metadata import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QPainter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QListWidget, QTextBrowser, QTextEdit

from saracura.runtime.messages import tr
from saracura_app import theme
from saracura_app.shell.window import Window
from saracura_app.widgets.basics import MARGIN, action, panel, search_box, splitter

CONTENTS = "index.md"
PICTURE_WIDTH = 760
MAX_MARKS = 300


def folder() -> Path:
    """A checkout's own pages, or those that were installed with the package."""
    beside = Path(__file__).parents[3] / "docs"
    if (beside / CONTENTS).exists():
        return beside
    return Path(str(next(file for file in files("saracura") or () if file.name == CONTENTS).locate())).resolve().parent


class Manual(Window):
    def __init__(self) -> None:
        super().__init__(1080, 760)
        self.setWindowTitle(tr("Manual — Saracura"))
        home = folder()
        self.pages, self.text, self.search = QListWidget(), _Browser(home), search_box(tr("Search the manual"))
        self.pages.setAccessibleName(tr("Pages"))
        links = re.findall(r"\[([^]]+)\]\(([\w-]+\.md)\)", (home / CONTENTS).read_text("utf-8"))
        titles = {home / CONTENTS: tr("Contents")} | {home / name: title for title, name in links}
        self._paths = list(titles)
        self.pages.addItems(list(titles.values()))
        halves = splitter(panel(self.search, self.pages), self.text, sizes=(220, 860))
        halves.setStretchFactor(1, 1)
        self.setCentralWidget(panel(halves, margin=MARGIN))
        self.pages.currentRowChanged.connect(self._turn)
        self.text.sourceChanged.connect(self._follow)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        theme.events.changed.connect(self._repaint)
        action(self, tr("Search"), self.search.setFocus, QKeySequence.StandardKey.Find)
        action(self, tr("Close"), self.close, "Ctrl+W")
        self.pages.setCurrentRow(0)

    def turn_to(self, page: str) -> None:
        self.search.clear()
        self.pages.setCurrentRow([path.stem for path in self._paths].index(page))

    def _turn(self, row: int) -> None:
        if row >= 0 and self.text.source().fileName() != self._paths[row].name:
            self.text.setSource(QUrl.fromLocalFile(self._paths[row]))

    def _follow(self, source: QUrl) -> None:
        self.text.dress()
        self.text.mark(self.search.text().strip())
        if (path := Path(source.toLocalFile())) in self._paths:
            self.pages.setCurrentRow(self._paths.index(path))

    def _narrow(self) -> None:
        """List only the pages that have the text, and show one of them."""
        text = self.search.text().strip()
        found = [text.lower() in " ".join(path.read_text("utf-8").lower().split()) for path in self._paths]
        for row, has_it in enumerate(found):
            self.pages.setRowHidden(row, not has_it)
        if any(found) and not found[self.pages.currentRow()]:
            self.pages.setCurrentRow(found.index(True))
        self.text.mark(text)

    def _find_next(self) -> None:
        if not self.text.find(self.search.text().strip()):
            self.text.mark(self.search.text().strip())

    def _repaint(self) -> None:
        self.text.reload()


class _Browser(QTextBrowser):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home = home
        self.setAccessibleName(tr("Manual"))

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        ratio, picture = self.devicePixelRatioF(), QImage(str(self._home / "pictures" / QUrl(name).fileName()))
        picture = picture.scaledToWidth(round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        # Without a frame, a picture of a window looks like part of this one.
        with QPainter(picture) as painter:
            painter.setPen(QColor(theme.LIGHT.faint))
            painter.drawRect(picture.rect().adjusted(0, 0, -1, -1))
        picture.setDevicePixelRatio(ratio)
        return picture

    def dress(self) -> None:
        """Qt sets Markdown tightly. Give headings, paragraphs and tables some air."""
        document, colours = self.document(), theme.current()
        document.setDocumentMargin(20)
        edit = QTextCursor(document)
        edit.beginEditBlock()  # or the page would be laid out again for each block
        block = document.begin()
        while block.isValid():
            look = block.blockFormat()
            if look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                look.setBackground(QColor(colours.window))
            elif look.headingLevel() > 1:
                look.setTopMargin(20)
            elif block.text() == "\N{OBJECT REPLACEMENT CHARACTER}":
                look.setTopMargin(12)
                _shrink_to_fit(block)
            QTextCursor(block).setBlockFormat(look)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _rule(table, QColor(colours.line))
        edit.endEditBlock()

    def mark(self, text: str) -> None:
        """Highlight a text wherever the page has it, and go to the first."""
        marks: list[QTextEdit.ExtraSelection] = []
        found = self.document().find(text)
        while not found.isNull() and len(marks) < MAX_MARKS:
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = found
            mark.format.setBackground(theme.faded("#e69f00", 0.4))
            found = self.document().find(text, found)
        self.setExtraSelections(marks)
        if marks:
            self.moveCursor(QTextCursor.MoveOperation.End)  # coming from below puts it at the top of the view
            self.setTextCursor(marks[0].cursor)


def _shrink_to_fit(picture: QTextBlock) -> None:
    cursor = QTextCursor(picture)
    cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
    look = cursor.charFormat().toImageFormat()
    look.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    cursor.setCharFormat(look)


def _rule(table: QTextTable, colour: QColor) -> None:
    """Draw a line under each row, and no other."""
    grid = table.format()
    grid.setCellPadding(5)
    grid.setBorder(0)
    grid.setTopMargin(6)
    grid.setBottomMargin(10)
    table.setFormat(grid)
    for cell in (table.cellAt(i, j) for i in range(table.rows()) for j in range(table.columns())):
        look = cell.format().toTableCellFormat()
        look.setRightPadding(14)
        look.setBottomBorder(1)
        look.setBottomBorderBrush(colour)
        look.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        cell.setFormat(look)


def open_manual() -> Manual:
    manual = next((each for each in Window.open_windows if isinstance(each, Manual)), None) or Manual()
    manual.bring_up()
    return manual
