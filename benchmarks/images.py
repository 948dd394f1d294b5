"""Histograms of a folder, against decoding the same files on the same cores and doing nothing with them."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import SCRATCH, Case
from saracura.compute.jobs import parallel_map
from saracura.images.features import Histogram, Shapes
from saracura.images.folder import TISSUES, scan
from saracura.images.table import import_folder

DIFFERENT = 10
KINDS = {
    "JPEG": ("jpg", {"quality": 90}),
    "PNG": ("png", {}),
    "LZW TIFF": ("tif", {"compression": "tiff_lzw"}),
    "uncompressed TIFF": ("tif", {}),
}


def cases(large: bool) -> Iterator[Case]:
    count = 1000 if large else 50
    for kind, (suffix, options) in KINDS.items():
        folder = photographs(suffix, options, count)
        yield Case(
            f"Histograms of {count:,} {kind} images of a megapixel",
            partial(measure, folder, Histogram()),
            {"decoding alone": partial(decode, folder)},
            goal="at most 1.2x the time of decoding",
        )
    yield Case("Shapes of the sample tissues", partial(measure, TISSUES, Shapes()))


def photographs(suffix: str, options: dict, count: int) -> Path:
    """A real micrograph, enlarged and given fresh grain. The files are links to a few, which spares the disk."""
    from PIL import Image
    from skimage import data

    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    random = np.random.default_rng(0)
    slide = np.asarray(Image.fromarray(data.immunohistochemistry()).resize((1000, 1000)))
    paths = [folder / f"{'ab'[i % 2]}_{i}.{suffix}" for i in range(count)]
    for i, path in enumerate(paths):
        if i >= DIFFERENT:
            path.hardlink_to(paths[i % DIFFERENT])
        else:
            grainy = np.clip(slide + random.normal(0, 3, slide.shape), 0, 255).astype(np.uint8)
            Image.fromarray(grainy).save(path, **options)
    return folder


def measure(folder: Path, features: Histogram | Shapes) -> int:
    return import_folder(scan(folder), features).images


def decode(folder: Path) -> int:
    from PIL import Image

    def load(path: Path) -> int:
        with Image.open(path) as image:
            image.load()
        return 1

    return sum(parallel_map(load, folder.iterdir()))
