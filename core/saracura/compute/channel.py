"""One end of the pipe between a window and its worker. A table's columns cross it once, however many jobs use them."""

import io
import pickle
import weakref
from collections.abc import Callable, Mapping
from itertools import count
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from saracura.runtime.arrays import Array, frozen

# Smaller arrays cost less to send again than to keep track of.
WORTH_KEEPING = 512
WORTH_OWN_MESSAGE = 32_768


class Channel:
    def __init__(self, connection: "Connection[Any, Any]") -> None:
        self._connection = connection

    def _send(self, head: Any, body: Any, key_of: Callable[[Array], int | None]) -> None:
        """Send `body` with keys in place of the arrays that have one. `head` goes first, but is pickled last."""
        parts = [_pickle(body, key_of)]
        parts.insert(0, _pickle(head, lambda _: None))
        self._connection.send([(payload, [len(each) for each in buffers]) for payload, buffers in parts])
        for _, buffers in parts:
            for buffer in buffers:
                self._connection.send_bytes(buffer)

    def _receive(self) -> list[Callable[[Mapping[int, Array]], Any]]:
        """The head and the body, each as a function of the arrays that its keys stand for."""
        return [self._part(payload, sizes) for payload, sizes in self._connection.recv()]

    def _part(self, payload: bytes, sizes: list[int]) -> Callable[[Mapping[int, Array]], Any]:
        buffers = [np.empty(size, np.uint8) for size in sizes]
        for buffer in buffers:
            self._connection.recv_bytes_into(buffer)

        def load(kept: Mapping[int, Array]) -> Any:
            class Unpickler(pickle.Unpickler):
                def find_class(self, module: str, name: str) -> Any:
                    return kept.__getitem__ if name == _look_up_array.__name__ else super().find_class(module, name)

            return Unpickler(io.BytesIO(payload), buffers=buffers).load()

        return load


class WindowEnd(Channel):
    """The window's end. It has the worker keep each read-only array for as long as the window's process does."""

    def __init__(self, connection: "Connection[Any, Any]") -> None:
        super().__init__(connection)
        self._sent: weakref.WeakValueDictionary[int, Array] = weakref.WeakValueDictionary()
        self._numbers = count()

    def send(self, message: Any) -> None:
        # Only `items` skips an array that the window's thread lets go of meanwhile.
        alive = dict(self._sent.items())
        keys = {id(array): key for key, array in alive.items()}
        new: dict[int, Array] = {}

        def key_of(array: Array) -> int | None:
            # Columns of strings lose their read-only mark in a pickle.
            if array.nbytes < WORTH_KEEPING or (array.flags.writeable and array.dtype != object):
                return None
            if id(array) not in keys:
                keys[id(array)] = key = next(self._numbers)
                new[key] = array
            return keys[id(array)]

        self._send((list(alive), new), message, key_of)
        self._sent.update(new)

    def receive(self) -> Any:
        _, body = self._receive()
        return body(self._sent)


class WorkerEnd(Channel):
    def __init__(self, connection: "Connection[Any, Any]") -> None:
        super().__init__(connection)
        self._kept: dict[int, Array] = {}
        self._used: dict[int, int] = {}

    def receive(self) -> Any:
        head, body = self._receive()
        alive, new = head({})
        self._kept = {key: self._kept[key] for key in alive} | {key: frozen(array) for key, array in new.items()}
        used = _Recording(self._kept)
        message = body(used)
        # Only this job's arrays are sure to be alive at the other end when the answer arrives.
        self._used = {id(array): key for key, array in used.items()}
        return message

    def send(self, message: Any) -> None:
        self._send(None, message, lambda array: self._used.get(id(array)))


class _Recording(dict[int, Array]):
    """A dict that copies in the entries of another as they are looked up, and so records which were used."""

    def __init__(self, source: dict[int, Array]) -> None:
        self._source = source

    def __missing__(self, key: int) -> Array:
        return self.setdefault(key, self._source[key])


def _look_up_array(key: int) -> Array:
    raise AssertionError("The receiving end looks the key up in place of this call.")


def _pickle(value: Any, key_of: Callable[[Array], int | None]) -> tuple[bytes, list[memoryview]]:
    class Pickler(pickle.Pickler):
        def reducer_override(self, each: Any) -> Any:
            if hasattr(type(each), "__dataclass_fields__") and hasattr(each, "__dict__"):
                # A copy, because the window's thread may fill a cached property meanwhile.
                return object.__new__, (type(each),), each.__dict__.copy()
            key = key_of(each) if type(each) is np.ndarray else None
            return NotImplemented if key is None else (_look_up_array, (key,))

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < WORTH_OWN_MESSAGE:
            return True
        buffers.append(buffer.raw())
        return False

    buffers: list[memoryview] = []
    file = io.BytesIO()
    Pickler(file, protocol=5, buffer_callback=stays_inside).dump(value)
    return file.getvalue(), buffers
