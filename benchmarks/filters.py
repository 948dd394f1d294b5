"""Every filter that Weka has too, beside Weka's, on a long table and on wide ones. The answers are whole tables."""

import subprocess
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import Case, Timed, Weka, saved, table, weka_line
from saracura.data import Dataset
from saracura.schemes import Filter

FOR_NUMBERS = (
    "Normalize",
    "Standardize",
    "Discretize",
    "Discretize -F",
    "supervised.Discretize",
    "AddExpression -E a1*a2+abs(a3)",
    'AttributeSelection -E weka.attributeSelection.GainRatioAttributeEval -S "weka.attributeSelection.Ranker -N 5"',
    "AddID",
    "Remove -R 1",
    "Reorder -R 2-last,1",
    "Randomize",
    "Resample",
    "supervised.Resample -B 1",
    "SpreadSubsample -M 1",
    "ClassBalancer",
    "RemovePercentage",
    "RemoveWithValues -C 1",
    "RemoveDuplicates",
)
FOR_LABELS = ("NominalToBinary", "supervised.NominalToBinary", "NominalToString -C first-last")
FOR_BOTH = ("ReplaceMissingValues", "RemoveUseless")


def cases(large: bool) -> Iterator[Case]:
    rows, width = (500_000, 20_000) if large else (10_000, 500)
    yield from beside_weka(table(rows, 15, 5, missing=0.02), *FOR_BOTH, *FOR_NUMBERS, *FOR_LABELS)
    yield from beside_weka(table(200, width, missing=0.02), *FOR_BOTH, *FOR_NUMBERS)
    yield from beside_weka(table(200, 0, width // 4, missing=0.02), *FOR_BOTH, *FOR_LABELS, kind=", nominal")
    # These take Weka far longer, or need another kind of table.
    for shape in ((rows // 10, 20), (200, width // 40)):
        data = table(shape[0], shape[1] - 1, classes=0).with_class(None)
        # Adding zero turns -0 into 0. Weka would give it a label of its own.
        data = data.replace_columns({j: (data.attributes[j], data.column(j) + 0.0) for j in data.inputs})
        yield from beside_weka(data, "PrincipalComponents", "AddCluster", "Transpose", "NumericToNominal -R 1-4")
    for shape in ((rows // 10, 0, 20), (200, 0, width // 10)):
        texts = Filter.parse("NominalToString -C first-last").apply(table(*shape))
        yield from beside_weka(texts, "StringToNominal -R first-last")


def beside_weka(data: Dataset, *texts: str, kind: str = "") -> Iterable[Case]:
    @cache
    def java() -> subprocess.Popen:
        line = weka_line(Path(__file__).with_name("Timer.java"), "several", saved(data))
        return subprocess.Popen(
            line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )

    @dataclass(frozen=True)
    class InOneStart(Weka):
        def __call__(self) -> Timed:
            print(self.job, *self.arguments, sep="\t", file=java().stdin, flush=True)
            return Timed(*map(float, java().stdout.readline().split()))

    no_class = ["no-class"] * (data.class_index is None)
    size = f"{len(data):,} x {len(data.attributes) - (not no_class):,}{kind}"
    for text in texts:
        scheme = Filter.parse(text)
        in_weka = f"weka.filters.{scheme.group.replace(' ', '.')}.{text.removeprefix('supervised.')}"
        name = f"{text.replace('weka.attributeSelection.', '')}, {size}"
        yield Case(name, Applying(scheme, data), {"Weka": InOneStart("filter", data, [in_weka, *no_class])}, goal="2x")
    if java.cache_info().currsize:
        java().communicate()


@dataclass
class Applying:
    scheme: Filter
    data: Dataset
    answer: float | None = None

    def __call__(self) -> Timed:
        start = time.perf_counter()
        result = self.scheme.apply(self.data)
        seconds = time.perf_counter() - start
        self.answer = self.answer or checksum(result)
        return Timed(seconds, self.answer)


def checksum(data: Dataset) -> float:
    """Changes with the size of any value, with the weights, and with the order of rows or attributes."""
    cells = np.ones(len(data))
    for j, attribute in enumerate(data.attributes):
        values = [len(text or "") for text in data.column(j)] if attribute.is_string else np.abs(data.column(j))
        cells += (1 + j % 5) * np.where(data.missing(j), 0.5, values)
    return float(((1 + np.arange(len(data)) % 7) * data.weights) @ cells)
