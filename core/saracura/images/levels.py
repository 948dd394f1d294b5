"""Which levels are black and white in an image with more than 8 bits a level."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError

if TYPE_CHECKING:
    from PIL.Image import Image

Range = tuple[float, float]
"""The levels that become 0 and 255."""

# TIFF's tags and their values.
_BITS_PER_SAMPLE, _PHOTOMETRIC_INTERPRETATION, _SAMPLE_FORMAT = 258, 262, 339
_WHITE_IS_ZERO, _UNSIGNED = 0, 1
# Larger levels would overflow as they are scaled.
_MAX_LEVEL = 1e30


class RangeError(SaracuraError):
    """An image cannot be measured until the user says which levels are black and white."""


@dataclass(frozen=True, eq=False)
class Levels:
    """The grey levels of an image as its file holds them."""

    values: Array
    nominal_range: Range
    """Depends on the file's type alone, so all images of that type share it."""
    is_range_declared: bool
    is_inverted: bool

    @classmethod
    def read(cls, image: "Image") -> "Levels":
        tags, values = getattr(image, "tag_v2", {}), np.asarray(image)
        bits = tags.get(_BITS_PER_SAMPLE, (16,))[0]
        nominal: Range
        if image.mode == "F":
            nominal = 0, 1
        elif bits == 32:
            # Such files nearly always hold counts that are far below their type's max.
            nominal = 0, 65535
            # Pillow reads them all as signed.
            values = values.view(np.uint32) if tags.get(_SAMPLE_FORMAT, (_UNSIGNED,))[0] == _UNSIGNED else values
        else:
            nominal = (-32768, 32767) if image.mode == "I" else (0, 2**bits - 1)
        values = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
        values.clip(-_MAX_LEVEL, _MAX_LEVEL, out=values)
        # Pillow inverts only images of up to 8 bits.
        return cls(values, nominal, ";16" in image.mode, tags.get(_PHOTOMETRIC_INTERPRETATION) == _WHITE_IS_ZERO)

    def fit_range(self) -> Range:
        """A range that holds this image's levels. It suits showing and outlining, but not comparing brightness."""
        if self.is_range_declared:
            return self.nominal_range
        low = float(self.values.min(initial=0))
        span = float(self.values.max()) - low
        return low, low + next((each for each in (1, 255, 65535) if span <= each), span)

    def scale(self, low: float, high: float) -> Array:
        """The levels with black at 0 and white at 255. Those outside the range stay outside."""
        scaled = high - self.values if self.is_inverted else self.values - low
        scaled /= np.float32((high - low) / 255)
        return scaled
