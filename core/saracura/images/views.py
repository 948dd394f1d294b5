"""What the windows show of images: thumbnails, and outlines that follow the markers."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from saracura.compute.jobs import progress, report_partial
from saracura.data.pictures import Box
from saracura.formats.saving import stamp
from saracura.images.features import Markers, Shapes
from saracura.images.reading import eight_bit, read_image
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

if TYPE_CHECKING:
    from PIL.Image import Image

    from saracura.images.segmentation import Segmenter

MAX_SHOWN_SIDE = 2400
_BREAK = np.full((1, 2), np.nan)


class ThumbnailRequest(NamedTuple):
    """An image, or one object in it."""

    name: str
    box: Box | None = None


@dataclass(frozen=True, eq=False)
class OutlinedImage:
    """An image with its objects' outlines, whose points are (row, column) and are broken by NaN."""

    picture: Array
    shape: tuple[int, int]
    """The image's own height and width. The picture of a large one is smaller."""
    automatic: Markers
    unused: int
    """How many markers have no object."""
    objects: int
    is_dark: bool
    outlines: Floats
    graph: Floats


def get_ready() -> None:
    import_module("PIL.Image").preinit()


def thumbnails(folders: Sequence[Path], wanted: Iterable[ThumbnailRequest], side: int) -> None:
    """Report each request as a partial result, with its RGB pixels, or None unless exactly one folder has it,
    readable.
    """
    by_name: dict[str, list[ThumbnailRequest]] = {}
    for each in wanted:
        by_name.setdefault(each.name, []).append(each)
    for name, group in by_name.items():
        is_remote = re.match(r"[\\/]{2}", name)
        paths = {folder / name for folder in folders if not is_remote and os.path.isfile(folder / name)}
        image = None
        if len(paths) == 1:
            with suppress(SaracuraError):
                image = read_image(paths.pop(), at_least=0 if any(each.box for each in group) else side)
        for each in group:
            report_partial((each, None if image is None else _shrunk(_around(image, each.box), side)))


def outline(path: Path, shapes: Shapes, markers: Markers | None = None) -> OutlinedImage:
    """The objects of an image, from these markers or from the automatic ones."""
    from saracura.images import measures

    progress(Message("Finding the objects"))
    picture, segmenter = _prepared(path, stamp(path), shapes)
    markers = segmenter.markers if markers is None else markers
    labels = segmenter.labels(markers)
    objects = list(measures.objects_in(labels))
    lines = [line + np.array([top, left]) for _, (left, top, *_), mask in objects for line in measures.outlines(mask)]
    centres, pairs = measures.neighbour_graph(labels)
    return OutlinedImage(
        picture,
        labels.shape,
        segmenter.markers,
        0 if shapes.whole_only else len(markers) - len(objects),
        len(objects),
        segmenter.foreground.is_dark,
        np.concatenate([_BREAK, *(part for line in lines for part in (line, line[:1], _BREAK))]),
        np.concatenate([centres[pairs], np.full((len(pairs), 1, 2), np.nan)], axis=1).reshape(-1, 2),
    )


def toggle_marker(markers: Markers, row: float, column: float, reach: float) -> Markers:
    """The markers without the one within reach of a click or, if there is none, with one more there."""
    distances = np.hypot(*(np.array(markers).reshape(-1, 2) - (row, column)).T)
    if len(markers) and distances[nearest := int(distances.argmin())] <= max(reach, 0.75):
        return markers[:nearest] + markers[nearest + 1 :]
    return (*markers, (round(row), round(column)))


@lru_cache(1)
def _prepared(path: Path, version: object, shapes: Shapes) -> tuple[Array, "Segmenter"]:
    try:
        image = read_image(path, shapes.max_pixels)
    except SaracuraError as error:
        raise SaracuraError(Message("{path} will be skipped: {error}.", path=path.name, error=error)) from error
    return _shrunk(image, MAX_SHOWN_SIDE), shapes.segmenter(image)


def _around(image: "Image", box: Box | None) -> "Image":
    """An object with a little of its surroundings."""
    if box is None or box[0] >= image.width or box[1] >= image.height:
        return image
    left, top, right, bottom = box
    margin = 2 + max(right - left, bottom - top) // 10
    right, bottom = min(right + margin, image.width), min(bottom + margin, image.height)
    return image.crop((max(left - margin, 0), max(top - margin, 0), right, bottom))


def _shrunk(image: "Image", side: int) -> Array:
    small = eight_bit(image).convert("RGB")
    small.thumbnail((side, side))
    return np.asarray(small)
