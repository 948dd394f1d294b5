"""The dialog in which an option's list of labels is ticked rather than typed."""

from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from saracura.data import Dataset
from saracura.data.ranges import parse_position, parse_range, write_names
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr
from saracura.schemes import Scheme
from saracura_app.widgets.basics import MARGIN, column, dialog_buttons, label

MAX_LABELS = 10_000


def edit(text: str, data: Dataset | None, scheme: Scheme, parent: QWidget) -> str | None:
    """The labels that the user ticks, or None for Cancel. They are those of the scheme's option `attribute`."""
    if data is None:
        return None
    dialog = LabelsDialog(text, data, vars(scheme)["attribute"], parent)
    dialog.finished.connect(dialog.deleteLater)
    return dialog.text if dialog.exec() and dialog.labels else None


class LabelsDialog(QDialog):
    def __init__(self, text: str, data: Dataset, attribute: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Choose labels"))
        self.labels: tuple[str, ...] = ()
        try:
            chosen = data.attributes[parse_position(attribute, data.positions)]
            if not chosen.is_nominal:
                raise SaracuraError(Message("'{chosen}' is not nominal, so it has no labels.", chosen=chosen.name))
            if len(chosen.labels) > MAX_LABELS:
                raise SaracuraError(
                    Message("'{chosen}' has too many labels to list. Type the ones that you mean.", chosen=chosen.name)
                )
            self.labels, heading = chosen.labels, tr("The labels of '{chosen}'", chosen=chosen.name)
        except SaracuraError as error:
            heading = error.message
        ticked: set[int] = set()
        with suppress(SaracuraError):
            ticked = set(parse_range(text, self.labels))
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Labels"))
        self.list.addItems(self.labels)
        for k in range(len(self.labels)):
            self.list.item(k).setCheckState(Qt.CheckState.Checked if k in ticked else Qt.CheckState.Unchecked)
        column(label(heading, wrap=True), (self.list, 1), dialog_buttons(self), parent=self, margin=MARGIN)
        self.list.setFocus()

    @property
    def text(self) -> str:
        """The ticked labels by name, as the option takes them."""
        states = (self.list.item(k).checkState() for k in range(len(self.labels)))
        return write_names(
            [each for each, state in zip(self.labels, states, strict=True) if state == Qt.CheckState.Checked]
        )
