"""A row of headline metrics."""

from collections.abc import Iterable, Mapping

from PySide6.QtWidgets import QWidget

from saracura_app.widgets.basics import STRETCH, ElidedLabel, clear, panel, row, tip


class Tiles(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._row = row(parent=self)

    def set_metrics(self, metrics: Iterable[tuple[str, ...]], help: Mapping[str, str] | None = None) -> None:
        """Show each metric in large type, over its caption and any more lines. `help` has tooltips, by caption."""
        clear(self._row)
        for value, caption, *more in metrics:
            lines = ElidedLabel(value, "metric"), *(ElidedLabel(text, "muted") for text in (caption, *more))
            if help and caption in help:
                for line in lines:
                    line.setToolTip(tip(help[caption]))
            tile = panel(*lines, STRETCH, role="tile", margin=10, gap=0)
            self._row.addWidget(tile, tile.sizeHint().width() + 30)
