"""Grey images of more than 8 bits, written by tifffile. A level's value must not depend on the rest of its image."""

import struct

import numpy as np
import pytest
import tifffile

from saracura.images.table import read_images
from saracura.runtime.errors import SaracuraError
from saracura_app.cli.dispatch import run


def write(folder, lines, dtype, **options):
    for i, line in enumerate(lines):
        tifffile.imwrite(folder / f"{'ab'[i % 2]}{i}.tif", np.array([line], dtype), **options)
    return folder


def read_pixels(folder):
    return read_images(folder, "pixels", width=2, height=1).to_numpy()[0]


@pytest.mark.parametrize(
    ("dtype", "lines", "black", "white"),
    [
        ("f4", [[0.5, 0.9], [0.5, 1.1]], 0, 1),
        ("f4", [[100, 70_000], [100, 900_000]], 0, 1),
        ("f4", [[0.5, -0.2], [0.5, 0.2]], 0, 1),
        ("f4", [[1e-7, 2e-7], [1e-7, 3e-7]], 0, 1),
        ("i4", [[100, 200], [100, 300]], 0, 65535),
        ("u4", [[100, 200], [100, 4e9]], 0, 65535),
        ("i2", [[100, -1000], [100, 3000]], -32768, 32767),
        ("u2", [[1, 2], [1000, 4095]], 0, 65535),
    ],
)
def test_the_type_alone_decides_the_scale(tmp_path, dtype, lines, black, white):
    expected = (np.array(lines) - black) / (white - black) * 255
    assert read_pixels(write(tmp_path, lines, dtype)) == pytest.approx(expected, rel=0.015)


@pytest.mark.parametrize(("dtype", "white"), [("u1", 255), ("u2", 65535), ("f4", 1)])
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_white_is_zero(tmp_path, dtype, white, compression):
    write(tmp_path, [[0, white], [white / 5, 0]], dtype, photometric="miniswhite", compression=compression)
    assert read_pixels(tmp_path).tolist() == [[255, 0], [204, 255]]


def test_a_12_bit_tiff_is_white_at_4095(tmp_path):
    tags = {256: 2, 257: 1, 258: 12, 262: 1, 273: 8, 278: 1, 279: 3}
    directory = b"".join(struct.pack("<HHIHxx", tag, 3, 1, value) for tag, value in tags.items())
    for name in ("a.tif", "b.tif"):
        (tmp_path / name).write_bytes(b"II*\0\x0c\0\0\0" + b"\xff\xf3\x33\0" + b"\x07\0" + directory + bytes(4))
    assert read_pixels(tmp_path).tolist() == [[255, 51]] * 2


def test_a_histogram_asks_for_a_range_that_the_type_does_not_give(tmp_path):
    write(tmp_path, [[0.2, 0.9], [0.2, 900]], "f4")
    with pytest.raises(SaracuraError, match=r"b1\.tif cannot be measured: its levels run from 0\.2 to 900.*--white"):
        read_images(tmp_path)
    assert read_images(tmp_path, bins=4, white=1000).to_numpy()[0].tolist() == [[2, 0, 0, 0], [1, 0, 0, 1]]
    assert read_images(tmp_path, bins=2, black=-1, white=2).to_numpy()[0].tolist() == [[1, 1], [1, 1]]
    with pytest.raises(SaracuraError, match="white level must be above the black level"):
        read_images(tmp_path, black=5)


def test_a_slight_overshoot_is_counted_as_white_with_a_note(tmp_path):
    with pytest.warns(UserWarning, match="counted as black or white in 1 image, such as b1"):
        data = read_images(write(tmp_path, [[0.1, 0.9], [0.1, 1.05]], "f4"), bins=2)
    assert data.to_numpy()[0].tolist() == [[1, 1], [1, 1]]


def test_a_12_bit_camera_is_pointed_to_the_white_level(tmp_path, capsys):
    words = ["images", str(write(tmp_path, [[0, 4095], [0, 1000]], "u2")), str(tmp_path / "t.arff")]
    assert run(words) == 0 and "4095 for a 12-bit camera" in capsys.readouterr().err
    assert run([*words, "--white", "4095"]) == 0 and "12-bit" not in capsys.readouterr().err
