"""Texts as counts of their words."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from saracura.data import Attribute, Dataset, SparseColumn
from saracura.data.dataset import Column
from saracura.history.steps import Transform
from saracura.runtime.stored import stored

MAX_WORDS = 1000
_WORD = re.compile(r"\w+")


@stored("transform.word_counts")
@dataclass(frozen=True, eq=False)
class WordCounts(Transform):
    """Put an attribute for each word of a vocabulary, named like `review: good`, in the place of a text attribute."""

    name: str
    vocabulary: tuple[str, ...]

    @classmethod
    def fit(cls, data: Dataset, name: str) -> "WordCounts":
        """With the words that are in the most rows."""
        counts = Counter(word for words in _split_texts(data, name) for word in set(words))
        ranked = sorted(counts, key=lambda word: (-counts[word], word))
        return cls(name, tuple(word for word in ranked if f"{name}: {word}" not in data.positions)[:MAX_WORDS])

    def apply(self, data: Dataset) -> Dataset:
        indices, n_rows = {word: i for i, word in enumerate(self.vocabulary)}, len(data)
        texts = enumerate(_split_texts(data, self.name))
        cells = (indices[word] * n_rows + row for row, words in texts for word in words if word in indices)
        found, counts = np.unique(np.fromiter(cells, np.int64), return_counts=True)
        edges = found.searchsorted(np.arange(1, len(indices)) * n_rows)
        rows, values = np.split((found % max(n_rows, 1)).astype(np.int32), edges), np.split(counts * 1.0, edges)
        entries = zip(self._names, rows, values, strict=False)
        made = [(Attribute(name), SparseColumn(n_rows, own, counts)) for name, own, counts in entries]
        j, old = data.index(self.name), data.class_index
        columns: list[tuple[Attribute, Column]] = list(zip(data.attributes, data.stored, strict=True))
        columns[j : j + 1] = made
        return data.with_columns(columns, None if old is None else old + (len(made) - 1) * (j < old))

    def sources(self, names: set[str], before: Dataset) -> set[str]:
        return {name if name in before.positions else self.name for name in names}

    @property
    def _names(self) -> list[str]:
        return [f"{self.name}: {word}" for word in self.vocabulary]


def _split_texts(data: Dataset, name: str) -> list[list[str]]:
    return [_WORD.findall(text.casefold()) if text else [] for text in data[name].tolist()]
