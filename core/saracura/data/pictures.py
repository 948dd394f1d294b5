"""How a table says which picture each row came from, in a way that outlives saving and opening it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from saracura.data.dataset import Dataset
from saracura.runtime.arrays import Floats, Ints

IMAGE = "image"
"""The string attribute that names the file from which a row was measured."""
BOX = "box"
"""The string attribute that says where in that file an object lies."""
_FOLDER = "Images in: "
_IMAGE_NAME = re.compile(r"\.(png|jpe?g|tiff?|bmp)$", re.IGNORECASE)
_BOX = re.compile(r"(\d{1,6})x(\d{1,6}) at (\d{1,6});(\d{1,6})")
_PIXEL = re.compile(r"pixel_([1-9]\d{0,2})_([1-9]\d{0,2})")

Box = tuple[int, int, int, int]
"""Left, top, right and bottom; the last two lie just outside."""


def is_image_name(name: str) -> bool:
    return bool(_IMAGE_NAME.search(name))


def names_pictures(name: str, texts: Iterable[str]) -> bool:
    """Whether a column in a file without types is IMAGE or BOX, and so must be read as strings, not as an input."""
    return name in (IMAGE, BOX) and all(map(is_image_name if name == IMAGE else parse_box, texts))


def box_text(box: Box) -> str:
    left, top, right, bottom = box
    return f"{right - left}x{bottom - top} at {left};{top}"


def parse_box(text: str) -> Box | None:
    if not (found := _BOX.fullmatch(text)):
        return None
    width, height, left, top = map(int, found.groups())
    return left, top, left + width, top + height


def folder_comment(folder: Path) -> str:
    return _FOLDER + str(folder).encode(errors="replace").decode()


def folder_of(data: Dataset) -> Path | None:
    """Where the table's comment says that its images are."""
    lines = (line.removeprefix(_FOLDER) for line in data.comment.splitlines() if line.startswith(_FOLDER))
    # A table from elsewhere must not make us visit a network share.
    return next((Path(line) for line in lines if not re.match(r"[\\/]{2}", line)), None)


def pixel_names(height: int, width: int) -> list[str]:
    return [f"pixel_{row}_{column}" for row in range(1, height + 1) for column in range(1, width + 1)]


@dataclass(frozen=True, eq=False)
class PixelGrid:
    """Which of some attributes are pixels, and where each lies."""

    positions: Ints
    rows: Ints
    columns: Ints

    @classmethod
    def among(cls, names: Sequence[str]) -> "PixelGrid | None":
        matches = ((j, _PIXEL.fullmatch(name)) for j, name in enumerate(names) if name.startswith("pixel_"))
        found = [(j, int(match[1]) - 1, int(match[2]) - 1) for j, match in matches if match]
        return cls(*np.array(found).T) if found else None

    def picture(self, values: Floats, background: float = 0) -> Floats:
        """A value for each of `positions`, laid out in rows and columns."""
        picture = np.full((self.rows.max() + 1, self.columns.max() + 1), float(background))
        picture[self.rows, self.columns] = values
        return picture
