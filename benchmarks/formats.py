"""Reading and writing each format, beside Weka or the bare library, on tables of several shapes.

Lists of baskets are read in associate.py.
"""

import tempfile
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import xlsxwriter
from python_calamine import CalamineWorkbook

from benchmarks.harness import SCRATCH, Case, Weka, saved, table
from saracura import formats
from saracura.data import Attribute, Dataset, Kind, SparseColumn

NEAR = "within 1.5x"
ODS = (
    '<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"><office:body><office:spreadsheet>'
    '<table:table table:name="Data">{}</table:table></office:spreadsheet></office:body></office:document-content>'
)


def baskets(rows, items, size=10):
    random = np.random.default_rng(0)
    bought = [np.unique(random.integers(rows, size=rows * size // items, dtype=np.int32)) for _ in range(items)]
    columns = [SparseColumn(rows, places, np.ones(len(places), np.int32)) for places in bought]
    return Dataset.build([Attribute.nominal(f"item{j}", "ft") for j in range(items)], columns, name="baskets")


def register(rows):
    """Names and times that hardly repeat, beside a few numbers."""
    times = np.random.default_rng(0).integers(1_700_000_000, size=rows) * 1000.0
    names = np.array([f"person {i}" for i in range(rows)], object)
    return (
        table(rows, 7)
        .insert_column(0, Attribute("name", Kind.STRING), names)
        .insert_column(1, Attribute("time", Kind.DATE), times)
    )


def whole_numbers(rows):
    columns = np.random.default_rng(0).integers(1000, size=(20, rows)).astype(float)
    return Dataset.build([Attribute(f"count{j}") for j in range(20)], columns)


def scratch(suffix):
    return Path(tempfile.mkdtemp(dir=SCRATCH.name), f"table{suffix}")


def as_in_brazil(data):
    """As a spreadsheet saves it there: semicolons, decimal commas, Windows' encoding and line ends."""
    frame, path = data.to_frame().with_columns(pl.col("class").cast(pl.String) + "ão"), scratch(".csv")
    path.write_bytes(frame.write_csv(separator=";", decimal_comma=True, line_terminator="\r\n").encode("cp1252"))
    return path


def as_from_r(data):
    data.to_frame().write_csv(path := scratch(".csv"), null_value="NA", quote_style="non_numeric")
    return path


def as_ods(data):
    def cell(value):
        kind, place = ("string", "string-value") if isinstance(value, str) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{place}="{value}"/>'

    frame = data.to_frame()
    rows = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [frame.columns, *frame.rows()])
    with zipfile.ZipFile(path := scratch(".ods"), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", ODS.format("".join(rows)))
    return path


def read(name, path, goal="", **peers):
    return Case(f"Read {name}", lambda: len(formats.load(path).data), peers, goal)


def read_arff(name, data, goal="2x"):
    return read(name, saved(data), goal, Weka=Weka("read", data))


def read_csv(name, path, **settings):
    return read(name, path, NEAR, polars=lambda: pl.read_csv(path, **settings).height)


def read_and_type(name, path, labels):
    """Twice: beside polars alone, which only splits the text, and beside polars making labels and dates of it too."""

    def typed():
        return pl.read_csv(path, try_parse_dates=True, schema_overrides=dict.fromkeys(labels, pl.Categorical)).height

    yield read_csv(name, path)
    yield read(f"{name}, both typing them", path, NEAR, polars=typed)


def read_sheet(name, path):
    def rows():
        with CalamineWorkbook.from_path(path) as book:
            return len(book.get_sheet_by_index(0, load_merged_cells=False).to_python()) - 1

    return read(name, path, calamine=rows)


def write(name, data, suffix, goal="", **peers):
    def ours():
        formats.save(data, path)

    path = scratch(suffix)
    return Case(f"Write {name}", ours, peers, goal)


def write_arff(name, data):
    return write(name, data, ".arff", "2x", Weka=Weka("write", data))


def write_csv(name, data, suffix=".csv", separator=","):
    frame, path = data.to_frame(), scratch(suffix)
    return write(name, data, suffix, polars=lambda: frame.write_csv(path, separator=separator))


def write_sheet(name, data):
    def bare():
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for i, row in enumerate([frame.columns, *frame.rows()]):
                sheet.write_row(i, 0, row)

    frame, path = data.to_frame(), scratch(".xlsx")
    return write(name, data, ".xlsx", XlsxWriter=bare)


def cases(large):
    rows, width = (1_000_000, 20_000) if large else (50_000, 2_000)
    size, across = f"{rows:,} x 20", f"200 x {width:,}"
    tall, wide, mixed = table(rows), table(200, width), table(rows, 10, 10, missing=0.05)
    sparse, labels, people = baskets(rows, width // 2), table(rows, 0, 20), register(rows)
    yield read_arff(f"ARFF, {size}", tall, "3x")
    yield read_arff(f"ARFF, {size}, labels and gaps", mixed, "3x")
    yield read_arff(f"ARFF, {across}", wide)
    yield read_arff(f"sparse ARFF, {rows:,} x {width // 2:,}", sparse)
    few = table(rows // 5, 10, 10)
    yield read_arff(f"ARFF, {len(few):,} x 20, weighted", few.with_weights(np.arange(len(few)) % 7 + 0.5))
    yield read(f"compressed ARFF, {len(few):,} x 20", saved(few, ".arff.gz"))
    yield read_csv(f"CSV, {size}", saved(tall, ".csv"))
    yield read_csv(f"CSV, {size}, whole numbers", saved(whole_numbers(rows), ".csv"))
    yield from read_and_type(f"CSV, {size}, labels", saved(labels, ".csv"), labels.positions)
    yield from read_and_type(f"CSV, {rows:,} x 10, names and times", saved(people, ".csv"), ["class"])
    yield read_csv(f"CSV, {size}, gaps as NA", as_from_r(table(rows, missing=0.1)), null_values="NA")
    brazil = {"separator": ";", "decimal_comma": True, "encoding": "cp1252"}
    yield read_csv(f"CSV, {size}, decimal commas, Windows-1252", as_in_brazil(tall), **brazil)
    yield read_csv(f"CSV, {across}", saved(wide, ".csv"))
    yield read_csv(f"TSV, {size}, labels and gaps", saved(mixed, ".tsv"), separator="\t", null_values="?")
    packed = saved(mixed, ".parquet")
    yield read(f"Parquet, {size}, labels and gaps", packed, polars=lambda: pl.read_parquet(packed).height)
    sheet = table(rows // 25, 10, 10)
    yield read_sheet(f"xlsx, {len(sheet):,} x 20", saved(sheet, ".xlsx"))
    yield read_sheet(f"ods, {len(sheet):,} x 20", as_ods(sheet))
    yield write_arff(f"ARFF, {size}", tall)
    yield write_arff(f"ARFF, {across}", wide)
    yield write_arff(f"sparse ARFF, {rows // 5:,} x {width // 4:,}", baskets(rows // 5, width // 4))
    yield write_csv(f"CSV, {size}", tall)
    yield write_csv(f"TSV, {size}, labels and gaps", mixed, ".tsv", "\t")
    yield write_csv(f"CSV, {rows:,} x 10, names and times", people)
    frame, path = mixed.to_frame(), scratch(".parquet")
    yield write(f"Parquet, {size}, labels and gaps", mixed, ".parquet", polars=lambda: frame.write_parquet(path))
    yield write_sheet(f"xlsx, {len(sheet):,} x 20", sheet)
