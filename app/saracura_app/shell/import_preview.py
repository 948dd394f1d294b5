"""A dialog that shows a file's first rows, and reads them again as each setting changes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from saracura import formats
from saracura.compute.jobs import Job
from saracura.data import Kind
from saracura.formats import Reading, ReadOptions
from saracura.formats.options import ENCODINGS
from saracura.formats.saving import stamp
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages, tr, translate
from saracura_app.widgets.basics import MARGIN, STRETCH, card, column, combo, dialog_buttons, label, row
from saracura_app.widgets.notice import Notice
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Look
from saracura_app.workspace.runner import Runner

_CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": (Message("Sheet"), {}),
    "baskets": (Message("Each line is"), {False: Message("A row of a table"), True: Message("One basket")}),
    "header_row": (
        Message("Names are in"),
        {0: Message("No row"), **{row: Message("Row {row}", row=row) for row in range(1, 101)}},
    ),
    "footer_rows": (
        Message("Leave out"),
        {0: Message("Nothing"), **{n: Message("The last row", "The last {count} rows", count=n) for n in range(1, 21)}},
    ),
    "separator": (
        Message("Separator"),
        {
            ",": Message("Comma"),
            ";": Message("Semicolon"),
            "\t": Message("Tab"),
            " ": Message("Space"),
            "|": Message("Bar"),
        },
    ),
    "decimal": (Message("Decimal mark"), {".": Message("Point: 1,234.5"), ",": Message("Comma: 1.234,5")}),
    "date_order": (
        Message("Dates"),
        {"dmy": Message("Day first"), "mdy": Message("Month first"), "ymd": Message("Year first")},
    ),
    "encoding": (Message("Encoding"), ENCODINGS),
}


class ImportPreview(QDialog):
    def __init__(self, reading: Reading, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        assert reading.path
        self._path, self._options = reading.path, reading.asked
        self.setWindowTitle(tr("How to read {path}", path=reading.path.name))
        self.resize(1000, 600)
        # A large file keeps Python busy for too long to share a process with the window.
        self._runner = Runner(self, process=(stamp(self._path) or (0, 0))[1] > 200_000)
        self._runner.warm_up()
        self.finished.connect(lambda: self._runner.close())
        self.table, self.notice = Table(tr("Preview")), Notice()
        self.table.clicked.connect(lambda _, j: self._pick_column(j))
        self.table.view.horizontalHeader().sectionClicked.connect(self._pick_column)
        self.boxes = {name: self._box(name, reading) for name in _CHOICES}
        self.missing = QLineEdit("; ".join(self._options.missing), placeholderText=tr("such as NA; -999"))
        self.missing.textEdited.connect(self._set_missing)
        self.columns = combo(tr("Column"), chosen=self._show_type)
        self.kinds = combo(tr("Type"), (kind.heading for kind in Kind), self._set_type)
        buttons = dialog_buttons(self, tr("Read the file"))
        self._ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        shown = column(self.notice, (self.table, 1))
        column((row(self._settings(reading), (shown, 1), gap=MARGIN), 1), buttons, parent=self, margin=MARGIN)
        self._show(reading)

    def options(self) -> ReadOptions:
        """The user's settings; those left on Automatic are None."""
        return self._options

    def _box(self, name: str, reading: Reading) -> QComboBox:
        title, choices = _CHOICES[name]
        box = combo(title, [tr("Automatic")], lambda: self._change(**{name: box.currentData()}))
        for value, text in (choices or {sheet: sheet for sheet in reading.sheets}).items():
            box.addItem(translate(text), value)
        if (asked := getattr(self._options, name)) is not None:
            if box.findData(asked) < 0:
                box.addItem(str(asked), asked)
            box.setCurrentIndex(box.findData(asked))
        return box

    def _settings(self, reading: Reading) -> QWidget:
        """The settings that concern this kind of file."""
        has_cells = reading.options.header_row is not None or bool(reading.options.baskets)
        is_text = reading.options.encoding is not None
        concerns = {"sheet": bool(reading.sheets), "encoding": is_text, "separator": is_text and has_cells}
        file, typed = QFormLayout(), QFormLayout()
        for name, box in self.boxes.items():
            if concerns.get(name, has_cells):
                file.addRow(translate(_CHOICES[name][0]), box)
        if has_cells:
            file.addRow(tr("Also missing"), self.missing)
            typed.addRow(tr("Column"), self.columns)
            typed.addRow(tr("Read it as"), self.kinds)
        second = (
            label(tr("Column types"), "heading")
            if has_cells
            else label(tr("This file declares its own types."), "muted")
        )
        settings = card(label(tr("File"), "heading"), file, second, typed, STRETCH)
        settings.setFixedWidth(350)
        return settings

    def _change(self, **settings: Any) -> None:
        # Other names come with another sheet, header or separator.
        renames = settings.keys() & {"sheet", "baskets", "header_row", "separator", "encoding"}
        self._options = replace(self._options, **(settings | {"types": {}} if renames else settings))
        self._runner.start(Job(formats.load, self._path, self._options, True), self._show, self._fail, key="preview")

    def _set_missing(self, text: str) -> None:
        self._change(missing=tuple(filter(None, map(str.strip, text.split(";")))))

    def _set_type(self) -> None:
        self._change(types={**self._options.types, self.columns.currentText(): list(Kind)[self.kinds.currentIndex()]})

    def _show(self, reading: Reading) -> None:
        self._data = reading.data
        attributes = reading.data.attributes
        self.table.set_table(reading.data, Look(help={each.name: each.kind.heading for each in attributes}))
        self.notice.say(join_messages(reading.notes))
        self._set_readable(True)
        for name, box in self.boxes.items():
            if getattr(self._options, name) is None:
                chosen = getattr(reading.options, name)
                found = _CHOICES[name][1].get(chosen, chosen)
                box.setItemText(0, tr("Automatic") if chosen is None else tr("{choice} (automatic)", choice=found))
        position = self.columns.currentIndex()
        self.columns.clear()
        self.columns.addItems([each.name for each in attributes])
        self._pick_column(max(0, min(position, len(attributes) - 1)))

    def _fail(self, error: SaracuraError) -> None:
        self.notice.say(error.cause if isinstance(error, formats.UnreadableFile) else error.message, "error")
        self._set_readable(False)

    def _set_readable(self, readable: bool) -> None:
        self.table.setEnabled(readable)
        self._ok.setEnabled(readable)

    def _pick_column(self, j: int) -> None:
        self.columns.setCurrentIndex(j)
        self._show_type()

    def _show_type(self) -> None:
        self.kinds.setCurrentIndex(list(Kind).index(self._data.attributes[self.columns.currentIndex()].kind))
