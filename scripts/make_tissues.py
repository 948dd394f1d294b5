"""Draw the synthetic tissue sample. It imitates two textures, and shows no real tissue.

Run it from anywhere: python scripts/make_tissues.py
"""

from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree

FOLDER = Path(__file__).parent.parent / "data/saracura_data/tissues"
SIZE, SLIDES = 256, 6
GRID = np.stack(np.mgrid[:SIZE, :SIZE], axis=-1).astype(float)


def scattered(random, gap, tries):
    """Random points, no two of them closer than `gap`."""
    points = []
    for point in random.uniform(0, SIZE, (tries, 2)):
        if all(np.hypot(*(point - other)) >= gap for other in points):
            points.append(point)
    return np.array(points)


def waves(random, width):
    noise = ndimage.gaussian_filter(random.normal(size=(SIZE, SIZE)), width)
    return noise / noise.std()


def adipose(random):
    """Large pale cells between thin pink walls."""
    warped = GRID + 1.5 * np.stack([waves(random, 14), waves(random, 14)], axis=-1)
    distances, _ = KDTree(scattered(random, random.uniform(33, 41), 400)).query(warped, 2)
    cells = ndimage.gaussian_filter((distances[..., 1] - distances[..., 0] > 3.6).astype(float), 2) > 0.68
    return cells, (208, 122, 168), (248, 238, 243)


def epithelial(random):
    """Small dark oval nuclei, some of them touching, on a pink ground."""
    nuclei = np.zeros((SIZE, SIZE), bool)
    lean = random.uniform(0, np.pi)
    for centre in scattered(random, random.uniform(16, 19), 170):
        angle, length = random.normal(lean, 0.5), random.uniform(7, 10.5)
        along, across = np.moveaxis(
            (GRID - centre) @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]], -1, 0
        )
        nuclei |= (along / length) ** 2 + (across / random.uniform(4.8, 6.5)) ** 2 <= 1
    return nuclei, (228, 168, 202), (104, 62, 146)


def stained(random, mask, ground, body):
    share = ndimage.gaussian_filter(mask.astype(float), 0.7)[..., None]
    colours = share * body + (1 - share) * ground + random.normal(0, 3, 3)
    grain = 3 * waves(random, 0.8) + 2 * waves(random, 5)
    return Image.fromarray(np.clip(colours + grain[..., None], 0, 255).astype(np.uint8))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    random = np.random.default_rng(6)
    for draw in (adipose, epithelial):
        for number in range(1, SLIDES + 1):
            picture = stained(random, *draw(random))
            picture.save(FOLDER / f"{draw.__name__}_synthetic_{number}.jpg", quality=88, comment="Synthetic image")
