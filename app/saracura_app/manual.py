"""The manual, in a window of its own."""

import re
from importlib.metadata import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextCursor, QTextDocument, QTextFormat, QTextTable
from PySide6.QtWidgets import QListWidget, QTextBrowser

from saracura_app import theme
from saracura_app.widgets.basics import MARGIN, panel, splitter
from saracura_app.widgets.window import Window

CONTENTS = "index.md"
PICTURE_WIDTH = 760


def folder() -> Path:
    """A checkout's own pages, or those that were installed with the package."""
    beside = Path(__file__).parents[2] / "docs"
    if (beside / CONTENTS).exists():
        return beside
    return Path(str(next(file for file in files("saracura") or () if file.name == CONTENTS).locate())).resolve().parent


class Manual(Window):
    def __init__(self) -> None:
        super().__init__(1080, 760)
        self.setWindowTitle("Manual — Saracura")
        self.pages, self.text = QListWidget(), _Browser(openLinks=True)
        self.pages.setAccessibleName("Pages")
        self.text.setAccessibleName("Manual")
        links = re.findall(r"\[([^]]+)\]\(([\w-]+\.md)\)", (folder() / CONTENTS).read_text("utf-8"))
        self._names = [CONTENTS, *(name for _, name in links)]
        self.pages.addItems(["Contents", *(title for title, _ in links)])
        halves = splitter(self.pages, self.text, sizes=(220, 860))
        halves.setStretchFactor(1, 1)
        self.setCentralWidget(panel(halves, margin=MARGIN))
        self.pages.currentRowChanged.connect(self._turn)
        self.text.sourceChanged.connect(self._follow)
        self.pages.setCurrentRow(0)

    def _turn(self, row: int) -> None:
        if self.text.source().fileName() != self._names[row]:
            self.text.setSource(QUrl.fromLocalFile(folder() / self._names[row]))

    def _follow(self, source: QUrl) -> None:
        self.text.dress()
        if source.fileName() in self._names:
            self.pages.setCurrentRow(self._names.index(source.fileName()))


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        picture = QImage(str(folder() / "pictures" / QUrl(name).fileName()))
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        width = round(PICTURE_WIDTH * self.devicePixelRatioF())
        return picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)

    def dress(self) -> None:
        """Qt sets Markdown tightly. Give headings, paragraphs and tables some air."""
        document = self.document()
        document.setDocumentMargin(20)
        block = document.begin()
        while block.isValid():
            cursor, look = QTextCursor(block), block.blockFormat()
            if look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                look.setBackground(QColor(theme.current().window))
            elif look.headingLevel() > 1:
                look.setTopMargin(20)
            cursor.setBlockFormat(look)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                grid = table.format()
                grid.setCellPadding(5)
                grid.setBorderBrush(QColor(theme.current().line))
                grid.setBottomMargin(10)
                table.setFormat(grid)


def open_manual() -> Manual:
    manual = next((each for each in Window.open_windows if isinstance(each, Manual)), None) or Manual()
    manual.bring_up()
    return manual
