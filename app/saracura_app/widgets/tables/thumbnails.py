"""Small pictures for lists. Files are decoded on a thread, and only those that are in view."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPixmap

from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.data.pictures import folder_of
from saracura.images.views import ThumbnailRequest, thumbnails
from saracura.runtime.arrays import Array
from saracura_app import settings
from saracura_app.workspace.runner import Runner

SIDE = 160
MAX_KEPT = 400
_HOMES = "image folders"


class Thumbnails(QObject):
    arrived = Signal()
    """Repaint, and so ask again for whatever is still in view."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._runner = Runner(self, process=False)
        self._folders: Sequence[Path] = ()
        self._kept: dict[ThumbnailRequest, QImage | None] = {}
        self._asked: dict[ThumbnailRequest, None] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._load)
        self._runner.busy_changed.connect(self._ask_again)

    @property
    def all_missing(self) -> bool:
        return bool(self._kept) and all(each is None for each in self._kept.values())

    def look_in(self, folders: Sequence[Path]) -> None:
        self._runner.drop("load")
        self._folders, self._kept, self._asked = folders, {}, {}

    def get(self, wanted: ThumbnailRequest) -> QImage | None:
        """A thumbnail, or None while it is on its way or if it cannot be had."""
        if wanted not in self._kept and not self._runner.is_busy:
            self._asked[wanted] = None
            self._timer.start()
        return self._kept.get(wanted)

    def _load(self) -> None:
        asked, self._asked = list(self._asked), {}
        self._runner.start(Job(thumbnails, self._folders, asked, SIDE), lambda _: None, partial=self._keep, key="load")

    def _keep(self, found: tuple[ThumbnailRequest, Array | None]) -> None:
        wanted, pixels = found
        self._kept[wanted] = None if pixels is None else as_image(pixels)
        if len(self._kept) > MAX_KEPT:
            del self._kept[next(iter(self._kept))]
        self.arrived.emit()

    def _ask_again(self, busy: bool) -> None:
        if not busy:
            self.arrived.emit()


def as_image(pixels: Array) -> QImage:
    """A QImage from rows of grey levels, or of RGB."""
    pixels = np.ascontiguousarray(pixels, np.uint8)
    kind = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_RGB888
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels[0].size, kind).copy()


def framed(image: QImage | None, side: int, ratio: float = 1) -> QPixmap:
    """A square with the image in its middle. Enlarged pixels stay sharp."""
    side = round(side * ratio)
    square = QPixmap(side, side)
    square.fill(Qt.GlobalColor.transparent)
    if image is not None:
        modes = Qt.TransformationMode
        mode = modes.FastTransformation if max(image.width(), image.height()) < side else modes.SmoothTransformation
        fitted = image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, mode)
        with QPainter(square) as painter:
            painter.drawImage((side - fitted.width()) // 2, (side - fitted.height()) // 2, fitted)
    square.setDevicePixelRatio(ratio)
    return square


def picture_tip(image: QImage) -> str:
    buffer = QBuffer()
    framed(image, SIDE).save(buffer, "PNG")
    return f"<img src='data:image/png;base64,{buffer.data().toBase64().toStdString()}'>"


def home_key(data: Dataset) -> str:
    return str(folder_of(data) or data.name)


def remember_home(key: str, folder: Path) -> None:
    homes = settings.recall(_HOMES, dict[str, str]())
    homes.pop(key, None)
    settings.remember(_HOMES, dict([*homes.items(), (key, str(folder))][-20:]))


def homes_of(data: Dataset) -> list[Path]:
    """Where a table's images may be: where the user said, where the table says, or else any folder imported lately."""
    homes = settings.recall(_HOMES, dict[str, str]())
    if (key := home_key(data)) in homes:
        return [Path(homes[key])]
    return [folder] if (folder := folder_of(data)) else [Path(each) for each in homes.values()]
