"""Decoding an image file, whatever its depth, palette, transparency or rotation."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from saracura.images.levels import Levels, Range
from saracura.runtime.arrays import Array
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP")

# Pillow warns of huge and damaged files without naming them. We name each one that is skipped.
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_image(
    path: Path,
    max_pixels: int = MAX_PIXELS,
    at_least: int = 0,
    choose_range: Callable[[Levels], Range] = Levels.fit_range,
) -> "Image":
    """The picture upright and opaque, with levels from 0 to 255: RGB, grey (L) or grey with fractions (F).

    With `at_least`, a JPEG may come smaller, but no side below that, which is much quicker. `choose_range` says which
    levels of a grey image with more than 8 bits become 0 and 255.
    """
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = Message("it has more than {limit} million pixels", limit=max_pixels // 10**6)
    try:
        # Given a name in place of a file, Pillow maps it into memory, and garbles a TIFF that is to be turned.
        with path.open("rb") as file, Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > max_pixels:
                raise SaracuraError(too_large)
            if at_least:
                image.draft(None, (at_least, at_least))
            is_stack = image.format == "TIFF" and getattr(image, "is_animated", False)
            # An uncompressed picture is read sooner in one piece than in Pillow's small ones.
            image.decodermaxblock = 1 << 22
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            plain = _plain(image, choose_range)
    except Image.DecompressionBombError:
        raise SaracuraError(too_large) from None
    except UnidentifiedImageError:
        raise SaracuraError(Message("it is not a PNG, JPEG, TIFF or BMP image that can be decoded")) from None
    except (SaracuraError, MemoryError):
        raise
    except Exception as error:  # decoders raise errors of many types on damaged files
        cause = getattr(error, "strerror", None)
        raise SaracuraError(cause.lower() if cause else Message("it is damaged or cut short")) from error
    plain.info["is_stack"] = is_stack
    return plain


def grey_levels(image: "Image") -> Array:
    return np.asarray(image.convert("F"))


def eight_bit(image: "Image") -> "Image":
    # Pillow cuts fractions off, so half a level is added to round them.
    return image.point(lambda level: level + 0.5).convert("L") if image.mode == "F" else image


def _plain(image: "Image", choose_range: Callable[[Levels], Range]) -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        levels = Levels.read(image)
        return Image.fromarray(levels.scale(*choose_range(levels)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")
