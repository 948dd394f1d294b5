"""A folder's images as a list, each with its thumbnail and class."""

from collections.abc import Container
from typing import Any

from PySide6.QtCore import QAbstractListModel, QSize, Qt
from PySide6.QtWidgets import QListView

from saracura.images.folder import Folder
from saracura.images.views import ThumbnailRequest
from saracura.runtime.messages import tr
from saracura_app.widgets.basics import tip
from saracura_app.widgets.icons import untinted
from saracura_app.widgets.tables.table_model import NO_PARENT, Index, Role
from saracura_app.widgets.tables.thumbnails import Thumbnails, framed

SIDE = 48


class ImageList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.images = _Images(self)
        self.setModel(self.images)
        self.setAccessibleName(tr("Images"))
        self.setUniformItemSizes(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setIconSize(QSize(SIDE, SIDE))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.images.thumbnails.arrived.connect(self.viewport().update)

    @property
    def current_name(self) -> str | None:
        folder, row = self.images.folder, self.currentIndex().row()
        return folder.names[row] if folder and row >= 0 else None

    def show_folder(self, folder: Folder | None) -> None:
        self.images.beginResetModel()
        self.images.folder = folder
        self.images.thumbnails.look_in([folder.path] if folder else [])
        self.images.endResetModel()
        self.setCurrentIndex(self.images.index(0))


class _Images(QAbstractListModel):
    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self._view = view
        self.folder: Folder | None = None
        self.edited: Container[str] = ()
        self.thumbnails = Thumbnails(self)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.folder.names) if self.folder and not parent.isValid() else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.folder
        name, label = self.folder.names[index.row()], self.folder.labels[index.row()]
        if role == Role.DisplayRole:
            about = [label or tr("no class"), tr("edited") if name in self.edited else ""]
            return f"{name.rpartition('/')[2]}\n{' · '.join(filter(None, about))}"
        if role == Role.DecorationRole:
            return untinted(framed(self.thumbnails.get(ThumbnailRequest(name)), SIDE, self._view.devicePixelRatioF()))
        return tip(name) if role == Role.ToolTipRole else None
