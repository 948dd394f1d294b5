"""Filters beside Weka's, on a long table and on a wide one."""

from collections.abc import Iterator

from benchmarks.harness import Case, Weka, table
from saracura.data import Dataset
from saracura.schemes import Filter

ON_BOTH = ("Normalize", "Standardize", "ReplaceMissingValues", "Discretize", "supervised.Discretize")
ON_LONG = (
    "Discretize -F",
    "NominalToBinary",
    "AddExpression -E a1*a2+abs(a3)",
    "RemoveUseless",
    "Randomize",
    "Resample",
    "SpreadSubsample -M 1",
    "ClassBalancer",
    "RemoveDuplicates",
)


def cases(large: bool) -> Iterator[Case]:
    long = table(500_000 if large else 10_000, numeric=15, nominal=5, missing=0.02)
    yield from (case(text, long) for text in ON_BOTH + ON_LONG)
    wide = table(200, numeric=20_000 if large else 500, missing=0.02)
    yield from (case(text, wide) for text in ON_BOTH)


def case(text: str, data: Dataset) -> Case:
    scheme = Filter.parse(text)
    in_weka = f"weka.filters.{scheme.group.replace(' ', '.')}.{text.removeprefix('supervised.')}"
    name = f"{text}, {len(data):,} x {len(data.inputs):,}"
    return Case(name, lambda: len(scheme.apply(data)), {"Weka": Weka("filter", data, [in_weka])}, goal="2x")
