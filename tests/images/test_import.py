"""Files as people have them, and the table that they give."""

import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image

import saracura
from saracura import formats
from saracura.compute.jobs import count_cores
from saracura.evaluation.groups import find_default_group
from saracura.images.features import Histogram
from saracura.images.folder import scan
from saracura.images.table import import_folder, read_images
from saracura_app.cli.dispatch import run

RANDOM = np.random.default_rng(0)
GREY, COLOUR = RANDOM.integers(256, size=(7, 9), dtype=np.uint8), RANDOM.integers(256, size=(7, 9, 3), dtype=np.uint8)


def fill(folder, names, pixels=GREY):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        Image.fromarray(pixels).save(folder / name)
    return folder


def test_every_kind_of_file_gives_the_same_pixels(tmp_path):
    grey, deep = Image.fromarray(GREY), GREY.astype(np.uint16) * 257
    turned = Image.Exif()
    turned[0x0112] = 6
    palette = Image.fromarray(255 - GREY).convert("P")
    palette.putpalette([255 - level for level in range(256) for _ in range(3)])
    files = {
        "a1.png": grey,
        "a2.bmp": grey.convert("RGB"),
        "a3.png": grey.convert("LA"),
        "a4.tif": grey.convert("RGBA"),
        "a5.png": palette,
        "b1.png": Image.fromarray(deep),
        "b2.TIFF": Image.fromarray(deep.astype(">u2")),
        "b3.tif": Image.fromarray(GREY.astype(np.float32) / 255),
        "b4.png": grey.resize((27, 21), Image.Resampling.NEAREST),
        "b5.tif": grey.convert("CMYK"),
    }
    for name, image in files.items():
        image.save(tmp_path / name)
    for name in ("b6.png", "b7.tif"):
        grey.transpose(Image.Transpose.ROTATE_90).save(tmp_path / name, exif=turned)
    data = read_images(tmp_path, "pixels", width=9, height=7)
    assert data.to_numpy()[0].tolist() == [GREY.ravel().tolist()] * 12
    assert data.attributes[0].is_string and data.text(0, 0) == "a1.png" and data.class_index == 64
    shares = read_images(tmp_path, shares=True).to_numpy()[0]
    assert shares == pytest.approx(np.tile(np.bincount(GREY.ravel(), minlength=256) / 63, (12, 1)))


def test_what_is_transparent_is_white_and_binary_splits_at_the_gap(tmp_path):
    clear = np.zeros((1, 4, 4), np.uint8)
    clear[0, :2, 3] = 255
    fill(tmp_path, ["a.png"], clear)
    fill(tmp_path, ["b.png"], np.array([[10, 14, 60, 64]], np.uint8))
    assert read_images(tmp_path, "pixels", width=4, height=1).to_numpy()[0][0].tolist() == [0, 0, 255, 255]
    assert read_images(tmp_path, "pixels", width=4, height=1, binary=True).to_numpy()[0].tolist() == [[0, 0, 1, 1]] * 2


@pytest.mark.parametrize("bins", [256, 100, 16, 1])
def test_histograms_are_numpys(tmp_path, bins):
    fill(tmp_path, ["a.png", "b.bmp"], COLOUR)
    red, green, blue = (np.histogram(COLOUR[..., k], bins, (0, 256))[0].tolist() for k in range(3))
    assert read_images(tmp_path, bins=bins).to_numpy()[0][0].tolist() == green
    assert read_images(tmp_path, bins=bins, band="all").to_numpy()[0][1].tolist() == red + green + blue


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("cat/1 cat/old/2 dog/1 loose", ["cat", "cat", "dog", None]),
        ("set/cat/1 set/dog/1", ["cat", "dog"]),
        ("Adiposo1 adiposo10 adiposo2 épitélio_1", ["Adiposo", "Adiposo", "Adiposo", "épitélio"]),
        ("type1_a type1_b type2_a", ["type1", "type1", "type2"]),
        ("img_cat_1 img_cat_2 img_dog_1", ["img_cat", "img_cat", "img_dog"]),
        ("0_1 0_2 7_1", ["0", "0", "7"]),
        ("1 2", [None, None]),
    ],
)
def test_classes(tmp_path, names, labels):
    assert list(scan(fill(tmp_path, [f"{name}.png" for name in names.split()])).labels) == labels


def test_bad_files_are_named_and_skipped(tmp_path, capsys):
    folder = fill(tmp_path / "in", ["a/1.png", "b/1.png", "b/cut.png"], COLOUR)
    (folder / "b/cut.png").write_bytes((folder / "b/cut.png").read_bytes()[:90])
    (folder / "a/empty.jpg").touch()
    (folder / "a/photo.heic").touch()
    (folder / "a/.DS_Store").touch()
    (folder / "b/loop").symlink_to(folder)
    Image.new("1", (9000, 9000)).save(folder / "a/huge.png")
    assert run(["images", str(folder), str(tmp_path / "t.arff"), "--features", "pixels", "--json"]) == 0
    out, err = capsys.readouterr()
    skipped = {each["name"]: each["reason"] for each in json.loads(out)["skipped"]}
    assert set(skipped) == {"b/cut.png", "a/empty.jpg", "a/photo.heic", "a/huge.png", "b/loop"}
    assert "80 million pixels" in skipped["a/huge.png"] and all(name in err for name in skipped)
    assert len(saracura.read(tmp_path / "t.arff")) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere"], "no folder nowhere"),
        (["tissues", "--bins", "300"], "from 1 to 256"),
        (["tissues", "--features", "shapes", "--bins", "3"], "not an option of shapes"),
    ],
)
def test_bad_input(tmp_path, capsys, words, cause):
    assert run(["images", words[0], str(tmp_path / "t.arff"), *words[1:]]) == 1
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_memory_does_not_grow_with_the_images(tmp_path):
    folder = scan(fill(tmp_path, [f"{'ab'[i % 2]}{i}.png" for i in range(60)], np.zeros((500, 500), np.uint16)))
    tracemalloc.start()
    import_folder(folder, Histogram())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (2 + 4 * min(count_cores(), 60)) * 10**6


@pytest.mark.parametrize("features", ["histogram", "shapes"])
def test_smo_tells_the_sample_tissues_apart(tmp_path, capsys, features):
    table = str(tmp_path / "tissues.arff")
    assert run(["images", "tissues", table, "--features", features]) == 0
    capsys.readouterr()
    assert run(["classify", table, "-s", "SMO", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["incorrect"] <= result["correct"] // 100
    assert any("kept together" in note for note in result["notes"]) == (features == "shapes")


@pytest.fixture(scope="module")
def cells():
    data = read_images("tissues", "shapes")
    return data.take(np.arange(0, len(data), 16))


@pytest.mark.parametrize("suffix", ["arff", "csv", "xlsx", "parquet"])
def test_a_saved_table_of_cells_does_not_leak(tmp_path, cells, suffix):
    formats.save(cells, tmp_path / f"cells.{suffix}")
    data = formats.load(tmp_path / f"cells.{suffix}").data
    assert data.inputs == cells.inputs and len(data.inputs) == 16
    result = saracura.cross_validate("ZeroR", data)
    pairs = set(zip(data.column(0)[result.positions], result.scored.folds.tolist(), strict=True))
    assert len(pairs) == 12


def test_only_names_of_files_make_groups(cells):
    assert (
        find_default_group(saracura.Document(cells).apply(saracura.Filter.parse("StringToNominal -R 1")).data)
        == "image"
    )
    public_image = saracura.Attribute.nominal("image", ["good", "bad"]), np.arange(len(cells)) % 2
    assert find_default_group(cells.replace_columns({0: public_image})) == ""


def test_heavy_libraries_wait_for_their_first_use():
    code = (
        "import sys, saracura.images.table, saracura.images.rows; print({'PIL', 'scipy', 'skimage'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
