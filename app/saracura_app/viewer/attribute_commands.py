"""Commands on the selected attributes, and on the table as a whole."""

from PySide6.QtWidgets import QPlainTextEdit

from saracura.data import Attribute, Kind
from saracura.editing.retype import Retype, WouldDropValues
from saracura.history import Step
from saracura.history.edits.attributes import (
    DeleteAttributes,
    InsertAttributes,
    MoveAttribute,
    RenameAttribute,
    SetProperties,
    fresh_names,
)
from saracura.history.edits.base import CompoundEdit
from saracura.history.edits.rows import SortRows
from saracura.history.steps import SetClass
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura.runtime.phrases import count_attributes, count_rows
from saracura_app.viewer.form import Form, text_box
from saracura_app.viewer.sheet import Sheet
from saracura_app.widgets import files
from saracura_app.widgets.basics import combo


def insert(sheet: Sheet) -> None:
    data, (row, j) = sheet.session.data, sheet.grid.cursor_at
    name, labels = text_box(next(fresh_names(data))), text_box(hint=tr("yes, no"))
    kind = combo(tr("Type"), (each.heading for each in Kind))
    places = [(len(data.attributes), tr("At the end"))]
    if data.attributes:
        here = data.attributes[j].name
        places = [(j + 1, tr("After {name}", name=here)), (j, tr("Before {name}", name=here)), *places]
    position = combo(tr("Place"), (caption for _, caption in places))
    # The class stays last, where a saved file has it.
    position.setCurrentIndex(j == data.class_index == len(data.attributes) - 1)

    def make() -> Step:
        chosen = list(Kind)[kind.currentIndex()]
        listed = filter(None, map(str.strip, labels.text().split(","))) if chosen is Kind.NOMINAL else ()
        return InsertAttributes(
            places[position.currentIndex()][0], (Attribute(name.text().strip(), chosen, tuple(listed)),)
        )

    fields = {tr("Name"): name, tr("Type"): kind, tr("Labels"): labels, tr("Place"): position}
    form = Form(
        sheet,
        tr("Insert an attribute"),
        fields,
        make,
        then=lambda: sheet.grid.go_to(row, places[position.currentIndex()][0]),
    )
    kind.currentIndexChanged.connect(lambda k: form.lines.setRowVisible(labels, list(Kind)[k] is Kind.NOMINAL))
    form.lines.setRowVisible(labels, False)
    form.adjustSize()


def delete(sheet: Sheet) -> None:
    grid, columns = sheet.grid, sheet.grid.selected_columns()
    names = tuple(sheet.session.data.attributes[j].name for j in columns)
    sheet.apply(DeleteAttributes(names), lambda: grid.go_to(grid.cursor_at[0], columns[0]))


def rename(sheet: Sheet) -> None:
    old = sheet.grid.attribute.name
    box = text_box(old)
    Form(sheet, tr("Rename the attribute"), {tr("Name"): box}, lambda: RenameAttribute(old, box.text().strip()))


def retype(sheet: Sheet, kind: Kind) -> None:
    def refused(error: SaracuraError) -> None:
        if not isinstance(error, WouldDropValues):
            sheet.session.failed.emit(error)
        elif files.confirm(sheet, error.message, tr("Make them missing")):
            sheet.apply(Retype(name, kind, drop=True))

    name = sheet.grid.attribute.name
    if kind is not sheet.grid.attribute.kind:
        sheet.apply(Retype(name, kind), failed=refused)


def make_class(sheet: Sheet) -> None:
    """It also moves to the end, which is how a file says which attribute is the class."""
    name, (row, j), last = sheet.grid.attribute.name, sheet.grid.cursor_at, len(sheet.session.data.attributes) - 1
    moved = CompoundEdit(
        Message("Make '{name}' the class, and the last attribute", name=name),
        (MoveAttribute(name, last), SetClass(name)),
    )
    sheet.apply(SetClass(name) if j == last else moved, lambda: sheet.grid.go_to(row, last))


def move(sheet: Sheet, by: int) -> None:
    row, j = sheet.grid.cursor_at
    if 0 <= j + by < len(sheet.session.data.attributes):
        sheet.apply(MoveAttribute(sheet.grid.attribute.name, j + by), lambda: sheet.grid.go_to(row, j + by))


def sort_view(sheet: Sheet, descending: bool = False) -> None:
    sheet.sort(sheet.grid.cursor_at[1], descending)


def reorder(sheet: Sheet, descending: bool = False) -> None:
    sheet.apply(SortRows(sheet.grid.attribute.name, descending), lambda: sheet.sort(None))


def properties(sheet: Sheet) -> None:
    data = sheet.session.data
    name, comment = text_box(data.name), QPlainTextEdit(data.comment, tabChangesFocus=True)
    comment.setMinimumWidth(480)
    rows, attributes = translate(count_rows(len(data))), translate(count_attributes(len(data.attributes)))
    size = f"{rows}, {attributes}. {sheet.session.path or ''}"
    fields = {tr("Relation"): name, tr("Comment"): comment}
    Form(sheet, tr("Properties"), fields, lambda: SetProperties(name.text(), comment.toPlainText()), size)
