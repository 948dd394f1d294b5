"""Painting a million points in a few milliseconds, by setting pixels rather than drawing shapes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from saracura.runtime.arrays import Array, Floats, Ints, frozen
from saracura_app.plots.legend import Key


@lru_cache(2)
def mixed_order(count: int) -> Ints:
    """An order in which to paint rows so that, in a table sorted by class, the last class does not cover the rest."""
    stride = 257
    padded = np.arange(-(-count // stride) * stride)
    lines = padded.reshape(stride, len(padded) // stride)
    # Each line is one stretch of the table. They take turns, and a different one goes last each time.
    order = np.random.default_rng(0).permuted(lines.T, axis=1).ravel()
    return frozen(order[order < count])


def pixel_colours(keys: Sequence[Key]) -> Array:
    return np.array([key.colour.rgba() for key in keys], np.uint32)


def pixel_coordinates(values: Floats, scale: float, offset: float, pixels: int) -> Ints:
    """Coordinates from 1 to `pixels`. Whatever is outside or missing lands just beyond, on a frame that is cut off."""
    coordinates = values * scale
    coordinates += offset + 1
    np.fmax(coordinates, 0, out=coordinates)
    np.fmin(coordinates, pixels + 1, out=coordinates)
    return coordinates.astype(np.int32)


def paint_dots(painter: QPainter, area: QRect, across: Ints, down: Ints, colours: Array, size: float) -> None:
    """Paint a square dot at each of the `pixel_coordinates`, smaller than a marker of this size would be."""
    width, height, dot = area.width(), area.height(), max(1, round(size / 3))
    framed = np.zeros((height + 2, width + 2), np.uint32)
    framed.put(down * (width + 2) + across, colours, mode="clip")
    pixels = np.ascontiguousarray(framed[1:-1, 1:-1])
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied).copy()
    for dx in range(dot):
        for dy in range(dot):
            painter.drawImage(area.left() + dx - dot // 2, area.top() + dy - dot // 2, image)
