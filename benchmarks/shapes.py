"""Tables of every shape that users bring, each at any size."""

from collections.abc import Callable

import numpy as np

from benchmarks.harness import table
from saracura.data import Attribute, Dataset, Kind, SparseColumn


def tied(rows: int) -> Dataset:
    data = table(rows, 10)
    return data.replace_columns({j: (data.attributes[j], np.round(data.column(j))) for j in data.inputs})


def weighted(rows: int) -> Dataset:
    return table(rows, 6, 4).with_weights(np.random.default_rng(1).uniform(0.1, 3, rows))


def named(rows: int) -> Dataset:
    """A string, and a nominal attribute with a label for each row."""
    names = np.array([f"row {i}" for i in range(rows)], object)
    data = table(rows, 6, 2).insert_column(0, Attribute.nominal("code", names), np.arange(rows))
    return data.insert_column(0, Attribute("name", Kind.STRING), names)


def sparse(rows: int) -> Dataset:
    """Baskets of ten items. The shop's range grows with their number, so cells grow faster than entries."""
    random, items = np.random.default_rng(0), 20 + rows // 50
    bought = [np.unique(random.integers(rows, size=rows * 10 // items, dtype=np.int32)) for _ in range(items)]
    columns = [SparseColumn(rows, places, np.ones(len(places), np.int32)) for places in bought]
    attributes = [Attribute.nominal(f"item{j}", "ft") for j in range(items)]
    kind = np.maximum(columns[0].dense(), random.random(rows) < 0.3)
    return Dataset.build([*attributes, Attribute.nominal("class", "ab")], [*columns, kind])


# Each shape with its usual size, which is its rows or, where it is wide, its attributes.
SHAPES: dict[str, tuple[Callable[[int], Dataset], int]] = {
    "tiny": (lambda rows: table(rows, 3, 1), 20),
    "tall": (table, 20_000),
    "wide": (lambda columns: table(100, columns), 1_000),
    "nominal": (lambda rows: table(rows, 0, 12), 20_000),
    "50 classes": (lambda rows: table(rows, 10, classes=50), 10_000),
    "ties": (tied, 20_000),
    "missing": (lambda rows: table(rows, 6, 4, missing=0.1), 20_000),
    "weighted": (weighted, 20_000),
    "numeric class": (lambda rows: table(rows, 6, 4, classes=0), 20_000),
    "named": (named, 10_000),
    "sparse": (sparse, 5_000),
}
