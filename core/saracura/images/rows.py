"""The picture that belongs to a row: a file, part of one, or the row's own pixel attributes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saracura.data import Dataset
from saracura.data.pictures import BOX, IMAGE, PixelGrid, is_image_name, parse_box
from saracura.images.views import ThumbnailRequest
from saracura.runtime.arrays import Array

MAX_SHOWN = 64 * 64
"""Gathering more pixel attributes than this for each row in view would hold up the window."""


@dataclass(frozen=True, eq=False)
class RowPictures:
    rows: Dataset
    whole: Dataset
    """The table from which the rows were taken. Its values say what black and white are."""
    grid: PixelGrid | None

    @classmethod
    def of(cls, rows: Dataset, whole: Dataset) -> "RowPictures | None":
        """None if the rows did not come from images."""
        grid = PixelGrid.among(["" if each.is_string else each.name for each in rows.attributes])
        found = cls(rows, whole, grid if grid and len(grid.positions) <= MAX_SHOWN else None)
        return found if len(rows) and (found.grid or any(map(found.file, range(min(len(rows), 20))))) else None

    def file(self, row: int) -> ThumbnailRequest | None:
        name, box = (self._text(row, each) for each in (IMAGE, BOX))
        return ThumbnailRequest(name, parse_box(box)) if is_image_name(name) else None

    def pixels(self, row: int) -> Array | None:
        """Grey levels from 0 to 255."""
        if not self.grid:
            return None
        black, white = self._range
        shares = (self._values(self.rows, np.array([row]))[:, 0] - black) / (white - black)
        return (255 * self.grid.picture(np.nan_to_num(shares).clip(0, 1))).round().astype(np.uint8)

    @cached_property
    def _range(self) -> tuple[float, float]:
        some = self._values(self.whole, np.linspace(0, len(self.whole) - 1, 50).astype(int))
        return float(np.nanmin(some, initial=0)), float(np.nanmax(some, initial=1))

    def _values(self, data: Dataset, rows: Array) -> Array:
        assert self.grid
        return np.array([data.cells(j, rows) for j in self.grid.positions.tolist()], float)

    def _text(self, row: int, name: str) -> str:
        j = self.rows.positions.get(name)
        return "" if j is None else self.rows.text(row, j) or ""
