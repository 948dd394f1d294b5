"""A row of headline figures."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from saracura_app.widgets.basics import ElidedLabel, clear, panel, row


class Tiles(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._row = row(parent=self)

    def set_figures(self, figures: Iterable[tuple[str, str]]) -> None:
        """Show each figure in large type, with its caption under it."""
        clear(self._row)
        for figure, caption in figures:
            tile = panel(ElidedLabel(figure, "figure"), ElidedLabel(caption, "muted"), role="tile", margin=10, gap=0)
            self._row.addWidget(tile, tile.sizeHint().width() + 30)
