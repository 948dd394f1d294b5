"""Commands on the selected cells and rows."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QApplication

from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.editing import typed_text
from saracura.history import Step
from saracura.history.edits.cells import SetWeights, fill_down
from saracura.history.edits.rows import DeleteRows, InsertRows
from saracura.history.edits.view import Block, SortedView
from saracura.runtime.arrays import Ints
from saracura.runtime.locales import current_locale
from saracura.runtime.messages import Message, format_number, tr
from saracura.runtime.numbers import parse_number
from saracura.runtime.phrases import count_attributes, count_rows
from saracura_app.viewer.form import Form, text_box, value_box
from saracura_app.viewer.sheet import Sheet
from saracura_app.widgets.basics import combo

VALUE_NOTE = Message("A question mark stands for a missing value. A new label is added to the attribute.")


def copy(sheet: Sheet, names: bool = False, cut: bool = False) -> None:
    def done(text: str) -> None:
        QApplication.clipboard().setText(text)
        sheet.said.emit(
            tr("Copied {rows} of {attributes}", rows=count_rows(len(rows)), attributes=count_attributes(len(columns)))
        )
        if cut:
            sheet.apply(partial(typed_text.type_into_cells, view, blocks, ""))

    view, blocks = sheet.grid.view, sheet.grid.blocks()
    rows, columns = sheet.grid.selected_rows(), sheet.grid.selected_columns()
    sheet.work(Job(lambda: _copy_cells(view.data, rows, columns, names)), done)


def paste(sheet: Sheet) -> None:
    view, blocks, text = sheet.grid.view, sheet.grid.blocks(), QApplication.clipboard().text()
    sheet.apply(partial(_paste_cells, view, blocks, text))


def clear(sheet: Sheet) -> None:
    if len(sheet.grid.selected_rows()):
        sheet.apply(partial(typed_text.type_into_cells, sheet.grid.view, sheet.grid.blocks(), ""))


def fill(sheet: Sheet, whole: bool = False) -> None:
    """One value in the selected cells or, if `whole`, in every row of their attributes."""
    view, box = sheet.grid.view, value_box(sheet.grid.attribute.labels)
    blocks = [(range(len(view.data)) if whole else rows, columns) for rows, columns in sheet.grid.blocks()]
    title = tr("Set all values") if whole else tr("Fill the selected cells")
    Form(
        sheet,
        title,
        {tr("Value"): box},
        lambda: typed_text.type_into_cells(view, blocks, box.currentText(), True),
        VALUE_NOTE,
    )


def fill_selection_down(sheet: Sheet) -> None:
    sheet.apply(partial(fill_down, sheet.grid.view, sheet.grid.blocks()))


def replace(sheet: Sheet, missing: bool = False) -> None:
    grid, data = sheet.grid, sheet.session.data
    columns, (row, j) = grid.selected_columns(), grid.cursor_at
    here = "?" if missing else grid.typed_text(row, j) or "?" * (row < len(data))
    old, new = value_box(grid.attribute.labels, here), value_box(grid.attribute.labels)
    chosen = (
        grid.attribute.name
        if len(columns) == 1
        else tr("The {count:,} selected attribute", "The {count:,} selected attributes", count=len(columns))
    )
    where = combo(tr("In"), [chosen, tr("All attributes")])

    def make() -> Step:
        among = range(len(data.attributes)) if where.currentIndex() else columns
        return typed_text.replace_value(data, among, old.currentText(), new.currentText())

    title = tr("Fill missing values") if missing else tr("Replace a value")
    Form(sheet, title, {tr("Replace"): old, tr("With"): new, tr("In"): where}, make, VALUE_NOTE)
    (new if missing else old).setFocus()


def insert_rows(sheet: Sheet, below: bool = False) -> None:
    """As many as are selected."""
    grid, rows = sheet.grid, sheet.grid.selected_rows()
    at = len(sheet.session.data) if not len(rows) else int(rows[-1]) + 1 if below else int(rows[0])
    sheet.apply(InsertRows(at, max(len(rows), 1)), lambda: grid.go_to(grid.view.row_of(at), grid.cursor_at[1]))


def delete_rows(sheet: Sheet) -> None:
    grid, top = sheet.grid, min(rows.start for rows, _ in sheet.grid.blocks())
    if len(rows := grid.selected_rows()):
        j = grid.cursor_at[1]
        sheet.apply(DeleteRows(rows), lambda: grid.go_to(min(top, len(sheet.session.data) - 1), j))


def weigh_rows(sheet: Sheet) -> None:
    if len(rows := sheet.grid.selected_rows()):
        box = text_box(format_number(sheet.session.data.weights[rows[0]]))
        note = tr("A row of weight 2 counts as much as two rows. Of the file formats, ARFF keeps weights.")
        title = tr("Weight of {count:,} row", "Weight of {count:,} rows", count=len(rows))
        Form(
            sheet,
            title,
            {tr("Weight"): box},
            lambda: SetWeights(rows, parse_number(box.text(), decimal=_decimal_mark())),
            note,
        )


def _copy_cells(data: Dataset, rows: Ints, columns: Sequence[int], names: bool) -> str:
    # It brings polars with it, so it loads on first use, and away from the window's thread.
    from saracura.editing.paste import copy_cells

    return copy_cells(data, rows, columns, names, _decimal_mark())


def _paste_cells(view: SortedView, blocks: Sequence[Block], text: str) -> Step:
    from saracura.editing.paste import paste_cells

    return paste_cells(view, blocks, text, _decimal_mark())


def _decimal_mark() -> str:
    """The one that this computer's spreadsheets read and write."""
    return "," if current_locale().decimal_mark == "," else "."
