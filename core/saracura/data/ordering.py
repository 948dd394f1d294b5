"""The order of rows by one attribute."""

import numpy as np

from saracura.data.dataset import Dataset
from saracura.runtime.arrays import Array, Ints


def sort_order(data: Dataset, j: int, descending: bool = False) -> Ints:
    """The stable order of the rows by one attribute: labels as declared, texts regardless of case, missing last."""
    key: Array
    if data.attributes[j].is_string:
        texts = np.array([(text or "").casefold() for text in data.column(j).tolist()], np.dtypes.StringDType())
        key = np.where(data.missing(j), np.nan, np.unique(texts, return_inverse=True)[1])
    else:
        key = data.numbers(j)
    return np.argsort(-key if descending else key, kind="stable")
