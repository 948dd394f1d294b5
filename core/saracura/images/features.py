"""The three ways to describe an image by numbers (Quilici-Gonzalez and Zampirolli, 2014, chapter 6)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from threading import Semaphore
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import numpy as np

from saracura.data.pictures import Box, pixel_names
from saracura.images.levels import Levels, Range, RangeError
from saracura.images.reading import MAX_PIXELS, eight_bit, grey_levels
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes.options import Field, Option, fields_of

if TYPE_CHECKING:
    from PIL.Image import Image

    from saracura.images.segmentation import Segmenter

Markers = tuple[tuple[int, int], ...]
"""The row and column of one pixel in each object."""
COLOURS = ("red", "green", "blue")
# Outlining takes over a hundred bytes a pixel, so not every core may have a large image at once.
_large_images = Semaphore(2)


@dataclass(frozen=True)
class Settings:
    """Options that are checked as they are set. Forms and flags are made from them."""

    def __post_init__(self) -> None:
        for field in self.fields():
            object.__setattr__(self, field.name, field.convert(getattr(self, field.name)))

    @classmethod
    def fields(cls) -> tuple[Field, ...]:
        return fields_of(cls)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Features(Settings, ABC):
    max_pixels: ClassVar[int] = MAX_PIXELS

    @abstractmethod
    def names(self) -> Sequence[str]:
        """The numeric attributes."""

    @abstractmethod
    def measure(self, image: "Image", markers: Markers | None = None) -> tuple[Floats, Sequence[Box]]:
        """The image's rows and, if they are objects, where each lies."""

    def choose_range(self, levels: Levels) -> Range:
        """The levels that become 0 and 255. Rows can be compared only if these do not depend on the image's values."""
        return levels.nominal_range


@dataclass(frozen=True)
class Pixels(Features):
    """One attribute for each pixel, after every image is brought to one size."""

    width: Annotated[int, Option("Pixels across, after resizing.", low=1, high=256)] = 16
    height: Annotated[int, Option("Pixels down, after resizing.", low=1, high=256)] = 16
    binary: Annotated[bool, Option("Only 0 for dark and 1 for light, in place of grey levels from 0 to 255.")] = False

    def names(self) -> Sequence[str]:
        return pixel_names(self.height, self.width)

    def choose_range(self, levels: Levels) -> Range:
        return levels.fit_range() if self.binary else levels.nominal_range

    def measure(self, image: "Image", markers: Markers | None = None) -> tuple[Floats, Sequence[Box]]:
        from PIL.Image import Resampling

        levels = grey_levels(image.convert("F").resize((self.width, self.height), Resampling.BOX)).reshape(1, -1)
        if not self.binary:
            return np.round(levels.astype(float), _choose_decimals(levels) if image.mode == "F" else 0), ()
        from saracura.images.foreground import otsu

        return (levels > (otsu(levels) if np.ptp(levels) > 0.01 else 127.5)).astype(float), ()


def _choose_decimals(levels: Floats) -> int:
    """At least two, and enough to keep five digits of an image that uses little of its range."""
    return max(2, 4 - math.floor(math.log10(float(np.abs(levels).max()) or 255)))


@dataclass(frozen=True)
class Histogram(Features):
    """How many pixels have each level of brightness, wherever they lie."""

    band: Annotated[
        Literal["red", "green", "blue", "grey", "all"], Option("The colour to count; 'all' counts each of the three.")
    ] = "green"
    bins: Annotated[int, Option("Into how many ranges the 256 levels are gathered.", low=1, high=256)] = 256
    shares: Annotated[
        bool, Option("Divide by the number of pixels, so that size does not matter.", label="Shares, not counts")
    ] = False
    black: Annotated[
        float, Option("The lowest level to count in grey images of more than 8 bits.", label="Black level")
    ] = 0.0
    white: Annotated[
        float,
        Option(
            "The highest level to count in grey images of more than 8 bits, such as 4095 for a 12-bit camera. With "
            "both levels at 0, the type of file decides.",
            label="White level",
        ),
    ] = 0.0

    @property
    def has_range(self) -> bool:
        return bool(self.black or self.white)

    def choose_range(self, levels: Levels) -> Range:
        if self.has_range:
            if self.white <= self.black:
                raise RangeError(Message("the white level must be above the black level"))
            return self.black, self.white
        low, high = levels.nominal_range
        # Noise, ringing and a few hot pixels do not put the range in doubt.
        margin, values = (high - low) / 10, levels.values
        if np.count_nonzero((values < low - margin) | (values > high + margin)) > values.size / 100:
            raise RangeError(
                Message(
                    "its levels run from {lowest:g} to {highest:g}, beyond the {low:g} to {high:g} that is usual "
                    "for its type. Set the black and white levels (--black, --white), and use the same ones for "
                    "every folder that is to be compared",
                    lowest=values.min(),
                    highest=values.max(),
                    low=low,
                    high=high,
                )
            )
        return low, high

    @property
    def _bands(self) -> tuple[str, ...]:
        return COLOURS if self.band == "all" else (self.band,)

    def names(self) -> Sequence[str]:
        levels = np.split(np.arange(256), self._firsts[1:])
        ranges = [f"{each[0]}-{each[-1]}" if len(each) > 1 else f"{each[0]}" for each in levels]
        return [f"{band}_{text}" for band in self._bands for text in ranges]

    def measure(self, image: "Image", markers: Markers | None = None) -> tuple[Floats, Sequence[Box]]:
        counts = [_count_levels(eight_bit(image), band) for band in self._bands]
        binned = np.add.reduceat(counts, self._firsts, axis=1).reshape(1, -1)
        return binned / (image.width * image.height if self.shares else 1), ()

    @cached_property
    def _firsts(self) -> Ints:
        """The lowest level of each bin."""
        return -(-256 * np.arange(self.bins) // self.bins)


def _count_levels(image: "Image", band: str) -> Floats:
    from PIL import Image

    # A grey image has the same counts in every band.
    is_grey = band == "grey" or image.mode == "L"
    levels = image.convert("L").tobytes() if is_grey else image.tobytes("raw", band[0].upper())
    # Neighbours often share a level. Taken as the four bands of one pixel, they do not queue for one counter.
    fours, rest = divmod(len(levels), 4)
    counts = np.bincount(np.frombuffer(levels[len(levels) - rest :], np.uint8), minlength=256).astype(float)
    if fours:
        counts += np.fromiter(Image.frombuffer("RGBA", (fours, 1), levels).histogram(), int).reshape(4, 256).sum(axis=0)
    return counts


@dataclass(frozen=True)
class Shapes(Features):
    """The size and form of the objects in each image, such as cells."""

    max_pixels = 30_000_000

    per: Annotated[
        Literal["object", "image"],
        Option("Sixteen measures of each object, or three of each whole image.", label="One row per"),
    ] = "object"
    objects: Annotated[
        Literal["automatic", "dark", "light"], Option("Whether the objects are darker or lighter than their ground.")
    ] = "automatic"
    smallest: Annotated[
        int, Option("Specks of fewer pixels than this are not objects.", low=1, label="Smallest area")
    ] = 9
    whole_only: Annotated[
        bool, Option("Leave out the objects that touch the image's edge.", label="Whole objects only")
    ] = False

    def names(self) -> Sequence[str]:
        from saracura.images import measures

        return measures.OF_OBJECTS if self.per == "object" else measures.OF_IMAGES

    def choose_range(self, levels: Levels) -> Range:
        return levels.fit_range()

    def segmenter(self, image: "Image") -> "Segmenter":
        from saracura.images.segmentation import Segmenter

        return Segmenter(grey_levels(image), self.objects, self.smallest, self.whole_only)

    def measure(self, image: "Image", markers: Markers | None = None) -> tuple[Floats, Sequence[Box]]:
        from saracura.images import measures

        with _large_images if image.width * image.height > 3_000_000 else nullcontext():
            labels = self.segmenter(image).labels(markers)
            if self.per == "image":
                return measures.measure_image(labels)[None], ()
            if not labels.any():
                raise SaracuraError(Message("no object was found in it"))
            return measures.measure_objects(labels)


KINDS: dict[str, type[Features]] = {"pixels": Pixels, "histogram": Histogram, "shapes": Shapes}
