"""The line below the cells."""

from PySide6.QtWidgets import QStatusBar

from saracura.history.edits.view import mean_of
from saracura.runtime.messages import join_messages, tr
from saracura.runtime.phrases import count_attributes, count_rows
from saracura_app.viewer.sheet import Sheet
from saracura_app.widgets.basics import label


class Status(QStatusBar):
    """What was just done; how the view is sorted; the selection's size and mean; the table's size."""

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self._sheet: Sheet | None = None
        self.order, self.selection, self.extent = label(), label(), label()
        for widget in (self.order, self.selection, self.extent):
            self.addPermanentWidget(widget)

    def attach(self, sheet: Sheet) -> None:
        sheet.said.connect(self.say)
        sheet.session.said.connect(self.say)
        sheet.grid.moved.connect(self._refresh)

    def turn_to(self, sheet: Sheet | None) -> None:
        self._sheet = sheet
        self._refresh()

    def say(self, text: str) -> None:
        self.showMessage(" ".join(text[:300].split()), 8000)

    def _refresh(self) -> None:
        texts = _texts(self._sheet) if self._sheet else ("", "", "")
        for widget, text in zip((self.order, self.selection, self.extent), texts, strict=True):
            widget.setText(text)


def _texts(sheet: Sheet) -> tuple[str, str, str]:
    view, (rows, columns), *others = sheet.grid.view, *sheet.grid.blocks()
    selection = ""
    if not others and len(rows) * len(columns) > 1:
        mean = mean_of(view, rows, columns[0]) if len(columns) == 1 else None
        selection = tr("{rows:,} × {columns:,} selected", rows=len(rows), columns=len(columns))
        selection = selection if mean is None else tr("{selection}, mean {mean:.6g}", selection=selection, mean=mean)
    order = "" if view.sorted_by is None else tr("Only the view is sorted")
    return (
        order,
        selection,
        join_messages([count_rows(len(view.data)), count_attributes(len(view.data.attributes))], ", "),
    )
