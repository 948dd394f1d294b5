"""Files that are too large, damaged or no tables at all get one clear sentence."""

import gzip
import subprocess
import sys
from pathlib import Path

import pytest
import xlsxwriter

from saracura import formats
from saracura.formats import limits
from saracura.runtime.errors import SaracuraError
from support import sample


@pytest.mark.parametrize(
    "content",
    [
        "a,b\n" + "1,2\n" * 600,
        "@relation r\n@attribute a real\n@attribute b real\n@data\n" + "1,2\n" * 600,
        "@relation r\n@attribute a string\n@attribute b string\n@data\n" + "{}\n" * 600,
    ],
    ids=["csv", "arff", "sparse strings"],
)
def test_too_many_cells(content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    with pytest.raises(SaracuraError, match="the limit is 1,000"):
        formats.load_text(content)


def test_a_sparse_table_counts_its_entries_until_it_is_spread_out(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    header = "@relation r\n" + "".join(f"@attribute a{j} real\n" for j in range(100))
    data = formats.load_text(header + "@data\n" + "{5 1}\n" * 100).data
    assert data.column(5).sum() == 100
    with pytest.raises(SaracuraError, match="10,000 cells"):
        formats.write(data, tmp_path / "t.csv")


def test_a_file_that_unpacks_too_far(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 2**20)
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"1\n" * 2**22))
    with pytest.raises(SaracuraError, match="which is the limit"):
        formats.load(tmp_path / "t.csv.gz")


def test_a_stray_cell_in_a_sheets_far_corner(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(1_000_000, 16_000, "b")
    with pytest.raises(SaracuraError, match="the limit is"):
        formats.load(tmp_path / "t.xlsx")


@pytest.mark.parametrize("suffix", [".arff.gz", ".xlsx", ".parquet"])
def test_a_file_cut_short(tmp_path, suffix):
    path = tmp_path / f"t{suffix}"
    formats.save(sample("iris"), path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(SaracuraError, match="damaged"):
        formats.load(path)


@pytest.mark.parametrize(
    ("content", "said"), [(b"<!DOCTYPE html><p>", "web page"), (bytes(range(256)) * 9, "not text"), (b" \n\n", "empty")]
)
def test_no_table(tmp_path, content, said):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(SaracuraError, match=said):
        formats.load(tmp_path / "t.csv")


def test_a_small_arff_loads_no_heavy_library():
    script = "import sys, saracura; saracura.read('credit-g'); print({'polars', 'chardet'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_a_model_is_no_table():
    with pytest.raises(SaracuraError, match="model or project"):
        formats.load(next((Path(__file__).parents[1] / "storage" / "format_1").glob("*.model")))
