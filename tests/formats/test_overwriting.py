"""A file that holds more than was read from it is replaced only with consent, from Python and from commands."""

import gzip
import os

import pytest

import saracura
from crowded import ARFF, CSV, CSV_WITH_TITLE_AND_TOTALS, ROWS, write_workbook
from saracura import SaracuraError
from saracura_app.main import main
from support import random_table, sample

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text(content):
    return lambda path: path.write_text(content)


def book(**keywords):
    return lambda path: write_workbook(path, **keywords)


def decorated(decorate):
    return book(decorate=decorate)


CROWDED = [
    ("a.xlsx", book(other_sheets=["Absences"]), "'Absences'"),
    ("a.arff.xlsx", book(rows=[["Marks of 2024"], [], *ROWS]), "1 row above the table ('Marks of 2024')"),
    ("a.xlsx", book(rows=[*ROWS, ["Total", 24, 20]]), "1 row of totals"),
    ("a.xlsx", decorated(lambda _, sheet: sheet.write_formula(1, 2, "=B2+1", None, 8)), "formulas"),
    ("a.xlsx", decorated(lambda b, sheet: sheet.write(1, 1, 7, b.add_format({"bg_color": "red"}))), "formatting"),
    ("a.xlsx", decorated(lambda _, sheet: sheet.write_comment(1, 1, "late")), "notes on cells"),
    ("a.xlsx", decorated(lambda _, sheet: sheet.write(1, 5, "ask Ana")), "1 column of notes"),
    ("a.arff.csv", text(CSV_WITH_TITLE_AND_TOTALS), "('Marks of 2024'); and 1 row of totals"),
    ("a.tsv", text('say\tn\n"oh\t1\nwell\t2\nso\t3\nbe"\t4\nit\t5\nTotal\t15\n'), "1 row of totals"),
    ("a.arff", text(CSV_WITH_TITLE_AND_TOTALS), "Marks of 2024"),
    ("a.arff", text(ARFF.replace("@data", "% out of ten\n@data") + "1,2 % late\n"), "2 comments ('out of ten')"),
    ("a.arff.gz", lambda path: path.write_bytes(gzip.compress(f"{ARFF}% late\n".encode())), "1 comment ('late')"),
]


@pytest.mark.parametrize("is_source", [True, False])
@pytest.mark.parametrize(("name", "make", "loss"), CROWDED)
def test_python_and_convert_name_what_would_go_and_need_consent(tmp_path, capsys, name, make, loss, is_source):
    make(path := tmp_path / name)
    before, source = path.read_bytes(), name if is_source else "iris"
    assert main(["convert", source, str(path)]) == 1
    assert loss in (refusal := capsys.readouterr().err) and "--overwrite" in refusal
    data = saracura.read(source)
    with pytest.raises(SaracuraError, match="overwrite=True") as caught:
        saracura.write(data, path)
    assert loss in str(caught.value)
    assert path.read_bytes() == before
    saracura.write(data, path, overwrite=True)
    assert path.read_bytes() != before
    make(path)
    assert main(["convert", source, name, "--overwrite"]) == 0
    assert len(saracura.read(path)) == len(data)


@pytest.mark.parametrize("suffix", [".arff", ".arff.gz", ".csv", ".tsv", ".xlsx", ".parquet"])
def test_ones_own_output_is_replaced_freely(suffix):
    name = f"out{suffix}"
    for data in (sample("iris"), random_table(1, missing=0.2, weighted=True), sample("weather.numeric")):
        saracura.write(data, name)
        saracura.write(saracura.read(name), name)
    assert main(["convert", "iris", name]) == main(["convert", name, name, "-f", "Remove -R 1"]) == 0
    assert len(saracura.read(name).attributes) == 4


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_ones_own_output_may_end_in_totals_unless_they_were_left_out_in_reading(tmp_path, name):
    (tmp_path / "in.csv").write_text(f"{CSV}Total,24,20\n")
    assert [main(["convert", "in.csv", name, "--footer-rows", "0"]) for _ in range(2)] == [0, 0]
    assert main(["convert", name, name]) == 1


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.csv", text(CSV)),
        ("a.csv", text(f"sep=,\n{CSV}")),
        ("a.csv", text('name;note;p1\r\nAna;"two\r\nlines";7,5\r\n\r\nBia;none;5\r\n')),
        ("a.arff", text(f"% Marks of 2024\n\n{ARFF}%\n".replace("marks", "'100% marks'"))),
        ("a.xlsx", book()),
    ],
)
def test_a_file_that_was_read_whole_is_replaced_freely(tmp_path, name, make):
    make(tmp_path / name)
    assert main(["convert", name, name, "-f", "Remove -R 1"]) == 0


def test_the_comment_at_the_top_of_an_arff_file_counts_if_it_was_not_read(tmp_path):
    (tmp_path / "a.arff").write_text(f"% Marks of 2024\n{ARFF}")
    with pytest.raises(SaracuraError, match="Marks of 2024"):
        saracura.write(sample("iris"), "a.arff")


def test_rows_that_the_user_left_out_count(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(CSV)
    assert main(["convert", "a.csv", "a.csv", "--footer-rows", "2"]) == 1
    assert "2 rows" in capsys.readouterr().err


@pytest.mark.parametrize("spelling", ["a.csv", "./b/../a.csv", "link.csv", "~/a.csv"])
def test_a_change_since_reading_is_seen_under_any_spelling(tmp_path, monkeypatch, spelling):
    monkeypatch.setenv("HOME", str(tmp_path))
    os.mkdir("b")
    os.symlink("a.csv", "link.csv")
    (tmp_path / "a.csv").write_text(CSV)
    data = saracura.read("a.csv")
    (tmp_path / "a.csv").write_text(f"{CSV}Eva,1,1\n")
    with pytest.raises(SaracuraError, match="since it was read"):
        saracura.write(data, spelling)


def test_what_is_no_table_is_kept_but_an_empty_file_is_not(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(SaracuraError, match="cannot be read as a table"):
        saracura.write(sample("iris"), "a.xlsx")
    (tmp_path / "a.xlsx").write_bytes(b"")
    saracura.write(sample("iris"), "a.xlsx")
    assert len(saracura.read("a.xlsx")) == 150


@pytest.mark.parametrize(
    "line",
    [
        "images tissues book.xlsx",
        "compare iris -s ZeroR -s OneR --runs 2 --cv 2 --out book.xlsx",
        "compare iris -s ZeroR -s OneR --runs 2 --cv 2 --report book.xlsx",
        "boundary iris --out book.xlsx",
        "classify iris -s ZeroR --save-model book.xlsx",
        "predict iris.model iris --out book.xlsx",
    ],
)
def test_every_command_with_an_output_refuses(tmp_path, capsys, line):
    saracura.save_model(saracura.train("ZeroR", sample("iris")), "iris.model")
    before = write_workbook(tmp_path / "book.xlsx", other_sheets=["Absences"]).read_bytes()
    assert main(line.split()) == 1
    assert "the sheets 'Marks', 'Absences'" in (refusal := capsys.readouterr().err) and "--overwrite" in refusal
    assert (tmp_path / "book.xlsx").read_bytes() == before


def test_a_file_that_changes_while_a_command_works_is_kept(tmp_path, monkeypatch):
    def load(*arguments, load=saracura.formats.load):
        (tmp_path / "out.csv").write_text(CSV)
        return load(*arguments)

    monkeypatch.setattr(saracura.formats, "load", load)
    assert main(["convert", "iris", "out.csv"]) == 1
    assert (tmp_path / "out.csv").read_text() == CSV
