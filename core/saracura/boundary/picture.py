"""A picture of a model's predictions, and its colours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from saracura.boundary.grid import SURE, Grid
from saracura.boundary.outlines import boundary_ink
from saracura.boundary.plane import Viewport
from saracura.runtime.arrays import Array, Floats, Ints

SHADES = 128
STRIPE = 9

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Palette:
    classes: tuple[Colour, ...]
    ground: Colour
    ink: Colour
    strengths: tuple[float, float] = (0.1, 0.42)
    """How much of its class's colour the ground takes, where the model is least and most sure."""


@dataclass(frozen=True, eq=False)
class Picture:
    """A model's predictions by pixel. It holds no colours, so a new theme or class colour needs no new picture."""

    view: Viewport
    codes: Array
    """For each pixel, its label plus one, times SHADES, plus its shade."""
    line: Ints
    ink: Array
    """How much of each pixel in `line` the boundary covers."""
    is_coarse: bool
    margins: tuple[Floats, Floats] = field(default_factory=lambda: (np.empty(0), np.empty(0)))
    """The x and y of both ends of each dash."""

    @classmethod
    def of(cls, view: Viewport, grid: Grid) -> "Picture":
        labels, confidence = grid.pixels()
        codes = np.minimum(confidence // (SURE // SHADES), SHADES - 1)
        codes += (labels + 1).astype(np.int16) * SHADES
        if grid.step > 2:
            return cls(view, codes, np.empty(0, np.intp), np.empty(0), True)
        return cls(view, codes, *boundary_ink(labels, view.scale), grid.step > 1)

    @property
    def labels(self) -> Array:
        """The prediction at each pixel; -1 where the model gives none."""
        labels: Array = self.codes // SHADES - 1
        return labels

    @property
    def has_unclassified(self) -> bool:
        return bool(self.codes.min() < SHADES)

    def to_argb(self, palette: Palette) -> Array:
        """The pixels as 0xAARRGGBB. Each takes the colour of one class only, and unclassified ground is hatched."""
        pixels = _table(palette).take(self.codes, mode="clip")
        if self.has_unclassified:
            lines, columns = np.nonzero(self.codes < SHADES)
            striped = (lines + columns) // self.view.scale % STRIPE == 0
            pixels[lines[striped], columns[striped]] = _packed(_mix(palette.ground, palette.ink, 0.35))
        beneath = pixels.take(self.line)[:, None] >> np.array([16, 8, 0], np.uint32) & 255
        pixels.put(self.line, _packed(_mix(beneath, palette.ink, self.ink[:, None])))
        return pixels


@lru_cache(4)
def _table(palette: Palette) -> Array:
    strengths = np.linspace(*palette.strengths, SHADES)[:, None]
    shades = [_mix(palette.ground, colour, strengths) for colour in (palette.ground, *palette.classes)]
    return _packed(np.concatenate(shades))


def _mix(one: Sequence[int] | Array, other: Colour, share: float | Array) -> Array:
    mixed: Array = one + (np.array(other, np.float32) - one) * share
    return mixed


def _packed(channels: Array) -> Array:
    red, green, blue = np.rint(channels).astype(np.uint32).T
    packed: Array = 0xFF000000 | red << 16 | green << 8 | blue
    return packed
