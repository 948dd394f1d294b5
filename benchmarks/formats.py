"""Reading and writing: tall, wide and sparse tables."""

from pathlib import Path

import numpy as np
import polars as pl

import saracura
from benchmarks.harness import SCRATCH, Case, Weka, saved, table
from saracura import formats
from saracura.data import Attribute, Dataset, Kind, SparseColumn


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
        .inserted(0, Attribute("name", Kind.STRING), names)
        .inserted(1, Attribute("time", Kind.DATE), times)
    )


def whole_numbers(rows):
    columns = np.random.default_rng(0).integers(1000, size=(20, rows)).astype(float)
    return Dataset.build([Attribute(f"count{j}") for j in range(20)], columns)


def read(name, path, goal=""):
    peers = {"Weka": Weka("read", path)} if path.suffix == ".arff" else {"polars": lambda: pl.read_csv(path).height}
    return Case(f"Read {name}", lambda: len(formats.load(path).data), peers, goal)


def write(name, data):
    path = Path(SCRATCH.name, "written.arff")
    return Case(f"Write {name}", lambda: saracura.write(data, path), {"Weka": Weka("write", data)})


def cases(large):
    rows, width = (1_000_000, 20_000) if large else (50_000, 2_000)
    tall, wide, sparse = table(rows), table(200, width), baskets(rows, width // 2)
    yield read(f"ARFF, {rows:,} x 20", saved(tall), "3x")
    yield read(f"ARFF, {rows:,} x 20, labels and gaps", saved(table(rows, 10, 10, missing=0.05)))
    yield read(f"ARFF, 200 x {width:,}", saved(wide))
    yield read(f"sparse ARFF, {rows:,} x {width // 2:,}", saved(sparse))
    yield read(f"CSV, {rows:,} x 20", saved(tall, ".csv"), "within 1.5x")
    yield read(f"CSV, {rows:,} x 20, whole numbers", saved(whole_numbers(rows), ".csv"), "within 1.5x")
    yield read(f"CSV, {rows:,} x 20, labels", saved(table(rows, 0, 20), ".csv"), "within 1.5x")
    yield read(f"CSV, {rows:,} x 10, names and times", saved(register(rows), ".csv"), "within 1.5x")
    yield read(f"CSV, 200 x {width:,}", saved(wide, ".csv"))
    yield write(f"ARFF, {rows:,} x 20", tall)
    yield write(f"ARFF, 200 x {width:,}", wide)
