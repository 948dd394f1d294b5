"""The dialog in which an option's list of attributes is ticked rather than typed."""

from contextlib import suppress

from PySide6.QtWidgets import QDialog, QWidget

from saracura.data import Dataset
from saracura.data.ranges import parse_range, write_briefly
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import tr
from saracura.schemes import Scheme
from saracura_app.widgets.basics import MARGIN, column, dialog_buttons
from saracura_app.widgets.tables.attribute_list import AttributeList


def edit(text: str, data: Dataset | None, scheme: Scheme | None, parent: QWidget) -> str | None:
    """The list that the user ticks, or None for Cancel."""
    if data is None:
        return None
    dialog, attributes = QDialog(parent), AttributeList()
    dialog.setWindowTitle(tr("Choose attributes"))
    attributes.show_data(data)
    with suppress(SaracuraError):
        attributes.tick(parse_range(text, data.positions))
    column((attributes, 1), dialog_buttons(dialog), parent=dialog, margin=MARGIN)
    attributes.view.setFocus()
    dialog.resize(420, 480)
    dialog.finished.connect(dialog.deleteLater)
    return write_briefly(attributes.ticked, list(data.positions)) if dialog.exec() else None
