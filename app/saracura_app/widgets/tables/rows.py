"""A list of a table's rows, wherever a result points at some."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog

from saracura.compute.jobs import Job
from saracura.data import Attribute, Dataset
from saracura.data.tabulate import distinct_names
from saracura.images.rows import RowPictures
from saracura.runtime.arrays import Ints
from saracura.runtime.messages import Message, join_messages, tr
from saracura.runtime.phrases import count_rows
from saracura_app.widgets.basics import button
from saracura_app.widgets.icons import untinted
from saracura_app.widgets.tables import thumbnails
from saracura_app.widgets.tables.table import Table
from saracura_app.widgets.tables.table_model import Decorate, Look, Role

PICTURE = 42
MANY_CELLS = 2_000_000
# An attribute costs about as much as this many cells, however few rows it has.
SHORT = 1000


class RowsTable(Table):
    """Shows each row's picture and number in the file, its string attributes, any extra columns, and then the rest."""

    def __init__(self, title: str = "") -> None:
        super().__init__(title or tr("Rows"))
        self._plain_sizes = self.view.iconSize(), self.view.verticalHeader().defaultSectionSize()
        self._pictures: RowPictures | None = None
        self._thumbnails = thumbnails.Thumbnails(self)
        self._thumbnails.arrived.connect(self._repaint)
        self.find_button = button(
            tr("Find the images…"), self._ask_folder, "link", tr("Say in which folder they are now.")
        )
        self.tools.insertWidget(1, self.find_button)
        self.find_button.hide()

    def show_rows(
        self,
        data: Dataset,
        positions: Ints | None = None,
        heading: str = "",
        extra: Sequence[tuple[Attribute, ArrayLike]] = (),
        look: Look | None = None,
    ) -> None:
        """List the rows at `positions`, or all. Each `extra` column has a value for each row listed."""
        job, show = Job(_listing, data, positions, extra), partial(self._show, look or Look())
        count = len(data if positions is None else positions)
        self.heading.setText(join_messages([heading, count_rows(count)], ": "))
        self.runner.drop("rows")
        if max(count, SHORT) * len(data.attributes) <= MANY_CELLS:
            show(job.run())
        else:
            self.set_table(Dataset.build([], []))
            self.runner.start(job, show, key="rows")

    def _show(self, look: Look, listing: tuple[Dataset, RowPictures | None]) -> None:
        table, self._pictures = listing
        icon, height = (QSize(PICTURE, PICTURE), PICTURE + 6) if self._pictures else self._plain_sizes
        self.view.setIconSize(icon)
        self.view.verticalHeader().setDefaultSectionSize(height)
        self._look_for_files()
        if self._pictures:
            look = replace(look, decorate=self._with_pictures(look.decorate))
        self.set_table(table, look)

    def picture(self, row: int) -> QImage | None:
        """A listed row's image or object. Until the file is read, or without it, its pixel attributes stand in."""
        if not self._pictures:
            return None
        if (wanted := self._pictures.file(row)) and (image := self._thumbnails.get(wanted)) is not None:
            return image
        return None if (pixels := self._pictures.pixels(row)) is None else thumbnails.as_image(pixels)

    def _with_pictures(self, decorate: Decorate | None) -> Decorate:
        def decorated(row: int, j: int, role: int) -> Any:
            if j == 0 and role == Role.DecorationRole:
                return untinted(thumbnails.framed(self.picture(row), PICTURE, self.devicePixelRatioF()))
            if j == 0 and role == Role.ToolTipRole and (image := self.picture(row)) is not None:
                return thumbnails.picture_tip(image)
            return decorate(row, j, role) if decorate else None

        return decorated

    def _look_for_files(self) -> None:
        self._thumbnails.look_in(thumbnails.homes_of(self._pictures.rows) if self._pictures else ())
        self._repaint()

    def _repaint(self) -> None:
        self.find_button.setVisible(self._thumbnails.all_missing)
        self.view.viewport().update()

    def _ask_folder(self) -> None:
        if self._pictures and (folder := QFileDialog.getExistingDirectory(self, tr("The folder of the images"))):
            thumbnails.remember_home(thumbnails.home_key(self._pictures.rows), Path(folder))
            self._look_for_files()


def _listing(
    data: Dataset, positions: Ints | None, extra: Sequence[tuple[Attribute, ArrayLike]]
) -> tuple[Dataset, RowPictures | None]:
    rows = data if positions is None else data.take(positions)
    own = list(zip(rows.attributes, rows.stored, strict=True))
    columns = [
        (Attribute(Message("Row")), rows.row_numbers),
        *(pair for pair in own if pair[0].is_string),
        *extra,
        *(pair for pair in own if not pair[0].is_string),
        *([(Attribute(Message("Weight")), rows.weights)] if rows.is_weighted else []),
    ]
    names = distinct_names(attribute.name for attribute, _ in columns)
    named = [
        (attribute if name == attribute.name else replace(attribute, name=name), values)
        for name, (attribute, values) in zip(names, columns, strict=True)
    ]
    return rows.with_columns(named, None), RowPictures.of(rows, data)
