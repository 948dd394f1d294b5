"""Baskets as people keep them: a table of yes and no, lists of items, or the lines of receipts."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from saracura.data.attribute import MISSING, Attribute, Kind
from saracura.data.columns import entries
from saracura.data.dataset import Dataset
from saracura.data.sparse import SparseColumn
from saracura.data.tabulate import distinct_names
from saracura.runtime.arrays import Ints, frozen

YES = frozenset({"y", "yes", "s", "sim", "si", "t", "true", "v", "verdadeiro", "x", "1", "1.0"})
NO = frozenset({"n", "no", "nao", "f", "false", "falso", "-", "0", "0.0"})

BASKET_WORDS = re.compile(
    r"\b(basket|receipt|transaction|trans|tid|order|invoice|ticket|cart|bill|cesta|recibo|transacao|pedido|cupom|nota|"
    r"compra|venda)s?(id|no)?\b"
)
ITEM_WORDS = re.compile(r"\b(item|iten|product|article|description|sku|produto|artigo|descricao)s?(id|name)?\b")
# Windows judge a table by this many rows and attributes.
HEAD, CORNER = 5000, 200


def fold_text(text: str) -> str:
    """A text in lower case and without accents."""
    return "".join(c for c in unicodedata.normalize("NFD", text.strip().casefold()) if not unicodedata.combining(c))


def find_present_values(data: Dataset, j: int, rows: int | None = None) -> tuple[int, ...] | None:
    """The stored values that mean "bought"; None unless the attribute's first `rows` values all say yes or no."""
    attribute = data.attributes[j]
    if attribute.is_nominal:
        return _yes_labels(attribute.labels) if len(attribute.labels) <= len(YES) else None
    if attribute.kind is not Kind.NUMERIC:
        return None
    values = entries(data.stored[j])[:rows]
    return (1,) if ((values == 0) | (values == 1) | np.isnan(values)).all() else None


@lru_cache(256)
def _yes_labels(labels: tuple[str, ...]) -> tuple[int, ...] | None:
    words = [fold_text(label) for label in labels]
    return tuple(k for k, word in enumerate(words) if word in YES) if (YES | NO).issuperset(words) else None


def marks_absence(data: Dataset) -> bool:
    """Whether most attributes say yes or no, and some cells do say no. Only a corner of the table is looked at."""
    columns = [j for j, each in enumerate(data.attributes[:CORNER]) if not each.is_string]
    answers = {j: yes for j in columns if (yes := find_present_values(data, j, HEAD)) is not None}
    if len(answers) < 2 or 2 * len(answers) <= len(columns):
        return False
    head = np.arange(min(len(data), HEAD))
    cells = ((data.attributes[j], data.cells(j, head), yes) for j, yes in answers.items())
    return any((~attribute.missing(values) & ~np.isin(values, yes)).any() for attribute, values, yes in cells)


def basket_table(
    count: int, baskets: Ints, items: Ints, names: Sequence[str], titles: tuple[str, Sequence[str]] | None = None
) -> Dataset:
    """A sparse column for each item, in the order of the names. Entry i puts `items[i]` in the basket `baskets[i]`.

    An absent item is a missing value, so that no rule is about it. `titles` is a column that names the baskets.
    """
    keys = items.astype(np.int64) << 32 | baskets
    keys.sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])] if len(keys) else keys
    starts = np.searchsorted(keys, np.arange(len(names) + 1) << 32).tolist()
    rows, there = keys.astype(np.int32), frozen(np.zeros(count, np.int32))
    order = sorted((i for i in range(len(names)) if starts[i] < starts[i + 1]), key=lambda i: _natural(names[i]))
    attributes = [Attribute.nominal(names[i], ["y"]) for i in order]
    held = (rows[starts[i] : starts[i + 1]] for i in order)
    table = Dataset.build(attributes, (SparseColumn(count, each, there[: len(each)], MISSING) for each in held))
    if titles and attributes:
        name = distinct_names([*table.positions, titles[0]])[-1]
        table = table.insert_column(0, Attribute(name, Kind.STRING), np.array(titles[1], object))
    return table.with_class(None)


def _natural(name: str) -> tuple[int, str, str]:
    # Numbered items come first, by their value.
    return (len(name) if name.isdecimal() else 1 << 30, fold_text(name), name)


def receipt_columns(data: Dataset) -> tuple[int, int] | None:
    """The basket and item columns, if the table has a row for each item bought."""
    width = len(data.attributes)
    if not 2 <= width <= 30 or len(data) < 4:
        return None
    words = [fold_text(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", each.name)) for each in data.attributes]
    baskets = [j for j in range(width) if BASKET_WORDS.search(words[j]) and not ITEM_WORDS.search(words[j])]
    # An item's name tells more than its number.
    items = sorted(
        (j for j in range(width) if ITEM_WORDS.search(words[j])), key=lambda j: data.attributes[j].is_numeric
    )
    named = next(((b, i) for b in baskets for i in items if _lists_items(data, b, i, named=True)), None)
    if named or width > 2:
        return named
    return (0, 1) if not data.attributes[1].is_numeric and _lists_items(data, 0, 1, named=False) else None


def _lists_items(data: Dataset, basket: int, item: int, named: bool) -> bool:
    """Whether two columns are receipts: baskets repeat, and pairs of basket and item hardly do.

    Unless the columns are `named` so, baskets must also be numbered and consecutive.
    """
    head = np.arange(min(len(data), HEAD))
    owners, things = ([data.attributes[j].text(value) for value in data.cells(j, head)] for j in (basket, item))
    count, pairs = len(set(owners)), len(set(zip(owners, things, strict=True)))
    if not 2 <= count < pairs or len(set(things)) == len(head):
        return False
    if named:
        return pairs >= 0.7 * len(head)
    runs = 1 + sum(owners[i] != owners[i - 1] for i in range(1, len(head)))
    numbered = all(re.fullmatch(r"\D*\d[\d/-]*", owner or "") for owner in set(owners))
    return numbered and runs == count and 0.9 * len(head) <= pairs < count * len(set(things))
