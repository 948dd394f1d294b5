"""Association rules, against pyfim and Weka.

Weka's supermarket.arff is not ours to ship. It is taken from the path in SARACURA_SUPERMARKET or from Debian's weka
package; failing both, generated baskets of its shape stand in.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

import numpy as np

import saracura
from benchmarks.harness import PEERS, SCRATCH, Case, Timed, Weka, command, install, weka_command
from saracura import formats
from saracura.association.associator import Associator, RuleSet
from saracura.association.items import Item
from saracura.association.rule_table import RuleFilter, RuleTable, associate, mine_table
from saracura.data import Dataset
from saracura.data.baskets import basket_table
from saracura.data.ordering import sort_order
from saracura_data import SAMPLES

ALL = "Apriori -N 100000000"


def cases(large: bool) -> Iterator[Case]:
    name, data = supermarket()
    if not large:
        yield against_peers(f"{name}, default", data, "Apriori", associate("Apriori", data).search.support, weka=True)
        yield Case(
            "Apriori, whole command on vote",
            lambda: command("associate", "vote"),
            {"Weka": lambda: weka_command("weka.associations.Apriori", "-t", SAMPLES["vote"].path) and None},
            "1x",
        )
        return
    # Weka's Apriori is too slow to wait for below this support.
    yield against_peers(f"{name}, support 0.07", data, f"{ALL} -M 0.07", 0.07, weka=True)
    yield against_peers(f"{name}, support 0.05", data, "FPGrowth -S -M 0.05", 0.05, weka=True, goal="2x")
    for support in (0.02, 0.015):
        yield against_peers(f"{name}, support {support}", data, f"{ALL} -M {support}", support)
    sparse = shop(1_000_000, 10_000, 10)
    yield against_peers("1M baskets of 10,000 items", sparse, f"{ALL} -M 0.0002 -C 0.5", 0.0002, 0.5, goal="1x pyfim")
    yield Case("Read 1M baskets of 10,000 items, one a line", timed(lambda: as_lines(sparse), formats.load))
    table = cache(lambda: mine_table(Associator.parse("Apriori -N 1000000 -M 0.02 -C 0.8"), data))
    yield Case("Index 1M rules for the window", timed(lambda: table().rules, RuleTable.of))
    yield Case("Sort 1M rules by lift", timed(table, lambda rules: sort(rules, "Lift")), goal="under 1 s")
    yield Case("Sort 1M rules by premise", timed(table, lambda rules: sort(rules, "If")), goal="under 1 s")
    yield Case("Filter 1M rules", timed(table, sift), goal="under 1 s")


def against_peers(
    name: str, data: Dataset, scheme: str, support: float, confidence: float = 0.9, weka: bool = False, goal: str = ""
) -> Case:
    """pyfim is told the support at which Apriori ends, and makes only the rules with one item as consequent."""
    algorithm = scheme.split()[0]
    # Each rounds the support to a number of rows in its own way.
    need = math.floor(support * len(data) + 0.5) if algorithm == "Apriori" else math.ceil(support * len(data))
    peers: dict[str, Callable[[], object]] = {"pyfim": pyfim(data, need, confidence)}
    if weka:
        peers["Weka"] = Weka("associate", data, [f"weka.associations.{scheme}"])

    def ours() -> int:
        rules = associate(scheme, data)
        return rules.search.found if rules.search.found > len(rules) else with_one_consequent(rules)

    return Case(f"{algorithm}, {name}", ours, peers, goal or "2x pyfim" + ", 50x Weka" * weka)


def with_one_consequent(rules: RuleSet) -> int:
    return int(np.count_nonzero(rules.sizes - np.bitwise_count(rules.in_premise) == 1))


def pyfim(data: Dataset, need: int, confidence: float) -> Callable[[], Timed]:
    def run() -> Timed:
        # Its quickest algorithm here. Mode o counts a rule's support as Weka does: the rows with both sides.
        options = {"supp": -need, "conf": 100 * confidence, "zmin": 2, "report": "aC", "mode": "o"}
        mine, baskets, start = fim().fpgrowth, as_lists(data), time.perf_counter()
        rules = mine(baskets, "r", **options)
        return Timed(time.perf_counter() - start, len(rules))

    return run


@cache
def fim():
    home = PEERS / "pyfim"
    if not home.exists():
        install("pyfim==6.28", "--target", str(home))
    sys.path.append(str(home))
    invalidate_caches()
    return import_module("fim")


def timed(prepare: Callable[[], Any], job: Callable[[Any], object]) -> Callable[[], Timed]:
    def run() -> Timed:
        given, start = prepare(), time.perf_counter()
        job(given)
        return Timed(time.perf_counter() - start)

    return run


def sort(table: RuleTable, by: str) -> None:
    shown = table.table(table.filter(RuleFilter()))
    sort_order(shown, shown.index(by), descending=True)


def sift(table: RuleTable) -> None:
    common = table.rules.items[table.rules.sets.items[1]].text
    table.table(table.filter(RuleFilter(either=common, min_metrics={"lift": 1.1}, hide_redundant=True)))


@cache
def supermarket() -> tuple[str, Dataset]:
    for path in (os.environ.get("SARACURA_SUPERMARKET"), "/usr/share/doc/weka/examples/supermarket.arff"):
        if path and Path(path).is_file():
            return "supermarket", saracura.read(path)
    random = np.random.default_rng(0)
    # Some customers buy much more than others, which is what ties the departments together.
    chances = np.outer(random.gamma(6, 1 / 6, 4627), 0.75 * 0.955 ** np.arange(120))
    baskets, items = np.nonzero(random.random(chances.shape) < np.minimum(chances, 0.93))
    return "generated baskets", basket_table(4627, baskets, items, [f"item{k}" for k in range(120)])


def shop(count: int, items: int, length: int) -> Dataset:
    """Items whose sales follow Zipf's law, and in each basket most of one of 2,000 bundles."""
    random = np.random.default_rng(0)
    shares = 1 / (10 + np.arange(items))
    loose = random.choice(items, count * (length - 3), p=shares / shares.sum())
    bundles = random.choice(items, (2000, 4), p=shares / shares.sum())[random.integers(2000, size=count)]
    taken = random.random(bundles.shape) < 0.75
    baskets = np.concatenate([random.integers(count, size=len(loose)), taken.nonzero()[0]])
    return basket_table(count, baskets, np.concatenate([loose, bundles[taken]]), [f"item{k}" for k in range(items)])


@cache
def as_lists(data: Dataset) -> list[list[int]]:
    baskets: list[list[int]] = [[] for _ in range(len(data))]
    items = (Item(j, (k,), "") for j, attribute in enumerate(data.attributes) for k in range(len(attribute.labels)))
    for number, item in enumerate(items):
        for row in item.rows(data).tolist():
            baskets[row].append(number)
    return baskets


@cache
def as_lines(data: Dataset) -> Path:
    path, names = Path(SCRATCH.name, "baskets.csv"), [attribute.name for attribute in data.attributes]
    path.write_text("".join(",".join(names[item] for item in basket) + "\n" for basket in as_lists(data)))
    return path
