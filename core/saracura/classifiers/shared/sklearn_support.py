"""What the learners that scikit-learn fits have in common."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from saracura.classifiers.shared.encoding import Encoding, Scaling, encode
from saracura.data import Dataset
from saracura.data.matrix import Matrix, SparseLayout
from saracura.runtime.arrays import Array, Floats

_lock = threading.Lock()
_silence = ExitStack()
_fits = 0


@contextmanager
def silence_warnings() -> Iterator[None]:
    """Hide scikit-learn's warnings. Python has one filter for all threads, so the last to leave restores it."""
    global _fits
    with _lock:
        if not _fits:
            _silence.enter_context(warnings.catch_warnings(action="ignore"))
            # The library answers Ctrl+C with a warning and half a model.
            warnings.filterwarnings("error", "Training interrupted")
        _fits += 1
    try:
        with np.errstate(all="ignore"):
            yield
    except UserWarning:
        raise KeyboardInterrupt from None
    finally:
        with _lock:
            _fits -= 1
            if not _fits:
                _silence.close()


def drop_weightless_rows(data: Dataset) -> Dataset:
    """The rows with a weight above 0 or, if there are none, all the rows with a weight of 1."""
    if data.weights.all():
        return data
    return data.take(data.weights > 0) if data.weights.any() else data.with_weights(np.ones(len(data)))


def training_rows(
    data: Dataset, scaling: Scaling, accept_sparse: SparseLayout | None = None
) -> tuple[Encoding, Matrix, Array, Floats]:
    """The encoding, and the inputs, classes and weights of the rows that weigh anything."""
    data = drop_weightless_rows(data)
    encoding, x = encode(data, scaling, accept_sparse)
    return encoding, x, np.array(data.target), np.array(data.weights)


def pad_empty_matrix(x: Floats) -> Floats:
    """Give a matrix with no columns one of zeros, since scikit-learn needs one."""
    return x if x.shape[1] else np.zeros((len(x), 1))


def to_sklearn_seed(seed: int) -> int:
    return seed % 2**32


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


def min_and_range(values: Floats) -> tuple[float, float]:
    """The lowest value and the range, by which a numeric class is brought between 0 and 1."""
    return float(values.min()), float(np.ptp(values)) or 1.0
