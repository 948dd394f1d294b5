"""Frozen dataclasses and named tuples to and from JSON values and arrays.

An object is stored under the bare name of its class, so its module may move, and a scheme as its option string.
Reading is led by the annotations: a field gets only a value of its own type, so a file cannot choose what is built.
"""

import dataclasses
import inspect
import math
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cache
from importlib import import_module
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from saracura import data, formats
from saracura.formats.archive_checks import is_sound
from saracura.runtime.arrays import Array, Floats
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Scheme, discovery

_PLAIN = (type(None), bool, int, float, str)


class Unknown(Exception):
    """The file names something that this release does not have."""


class Packer:
    """Lists each object once, after those that it holds. Others refer to it by its place in the list."""

    def __init__(self) -> None:
        self.objects: list[dict[str, Any]] = []
        self.arrays: dict[str, Array] = {}
        # The objects are kept too, or a new one could take the id of one that has gone.
        self._places: dict[int, tuple[dict[str, int], object]] = {}

    def pack(self, value: Any) -> Any:
        if known := self._places.get(id(value)):
            return known[0]
        if isinstance(value, np.generic | Enum):
            value = value.value if isinstance(value, Enum) else value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"number": repr(value)}
        if isinstance(value, _PLAIN):
            return value
        if isinstance(value, Path):
            return {"path": str(value)}
        if isinstance(value, dict):
            return {"pairs": [self.pack(pair) for pair in value.items()]}
        if type(value) is tuple:
            return [self.pack(each) for each in value]
        self.objects.append(self._entry(value))
        self._places[id(value)] = (reference := {"object": len(self.objects) - 1}), value
        return reference

    def _entry(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Scheme):
            return {"family": value.family, "scheme": str(value)}
        if isinstance(value, np.ndarray):
            if value.dtype == object:
                return {"texts": value.tolist(), "read_only": not value.flags.writeable}
            self.arrays[name := f"arrays/{len(self.arrays)}.npy"] = value
            return {"array": name, "read_only": not value.flags.writeable}
        if not stored_name(type(value)):
            raise TypeError(f"An archive cannot hold a {type(value).__name__}.")
        fields = {name: self.pack(getattr(value, name)) for name in _fields(value.__class__)}
        return {"type": type(value).__name__, "fields": fields}


class Unpacker:
    """Raises `Unknown` or, for any other flaw, one of Python's own errors."""

    def __init__(self, objects: list[dict[str, Any]], read_array: Callable[[str], Array]) -> None:
        self._objects, self._read_array = objects, read_array
        self._built: dict[int, Any] = {}
        self._taken: dict[tuple[int, int], Any] = {}

    def unpack(self, stored: Any, annotation: Any) -> Any:
        if type(stored) is annotation:
            return stored
        if type(stored) is not dict or "object" not in stored:
            return self._checked(stored, annotation)
        # Every header of a wide table refers to the same attributes, whose type needs checking only once.
        if (key := (stored["object"], id(annotation))) not in self._taken:
            self._taken[key] = self._checked(stored, annotation)
        return self._taken[key]

    def _checked(self, stored: Any, annotation: Any) -> Any:
        kinds = _alternatives(annotation)
        if isinstance(stored, list):
            return self._tuple(stored, kinds)
        if not isinstance(stored, dict):
            value = stored
        elif "pairs" in stored:
            (parts,) = (get_args(kind) for kind in kinds if get_origin(kind) is Mapping)
            return {self.unpack(key, parts[0]): self.unpack(each, parts[1]) for key, each in stored["pairs"]}
        elif "object" in stored:
            value = self._object(stored["object"], kinds)
        else:
            value = Path(stored["path"]) if "path" in stored else float(stored["number"])
        for kind in kinds:
            if isinstance(kind, type) and issubclass(kind, Enum) and value is not None:
                return kind(value)
            if _fits(value, kind):
                return value
        if isinstance(value, np.ndarray) and Floats in kinds and np.can_cast(value.dtype, np.float64):
            floats = value.astype(np.float64)
            floats.flags.writeable = value.flags.writeable
            return floats
        raise TypeError(f"a {type(value).__name__} stands where a {annotation} belongs")

    def _tuple(self, stored: list[Any], kinds: tuple[Any, ...]) -> tuple[Any, ...]:
        for kind in (kind for kind in kinds if kind is Any or get_origin(kind) is tuple):
            parts = get_args(kind) or (Any, ...)
            parts = parts[:1] * len(stored) if parts[-1] is ... else parts
            try:
                return tuple(self.unpack(each, part) for each, part in zip(stored, parts, strict=True))
            except TypeError:
                if kind is kinds[-1]:
                    raise
        raise TypeError(f"a tuple stands where one of {kinds} belongs")

    def _object(self, place: int, kinds: tuple[Any, ...]) -> Any:
        if place not in self._built:
            self._built[place] = value = self._build(self._objects[place], kinds)
            if not is_sound(value):
                raise ValueError(f"the parts of a {type(value).__name__} do not agree")
        return self._built[place]

    def _build(self, entry: dict[str, Any], kinds: tuple[Any, ...]) -> Any:
        if "scheme" in entry:
            family = _find((Scheme,), entry["family"], lambda each: vars(each).get("family"))
            try:
                return family.parse(entry["scheme"])
            except SaracuraError:
                raise Unknown(entry["scheme"]) from None
        if "type" not in entry:
            array = self._read_array(entry["array"]) if "array" in entry else _texts(entry["texts"])
            # Kernels are compiled for one or the other, so an array comes back as it was.
            array.flags.writeable = not entry["read_only"]
            return array
        kind = _find(kinds, entry["type"], stored_name)
        fields = _fields(kind)
        if extra := entry["fields"].keys() - fields.keys():
            raise Unknown(f"{entry['type']}.{min(extra)}")
        values = {}
        for name, stored in entry["fields"].items():
            try:
                values[name] = self.unpack(stored, fields[name])
            except TypeError as error:
                raise TypeError(f"{entry['type']}.{name}: {error}") from None
        return kind(**values)


def stored_name(kind: type) -> str | None:
    """The name under which a class's objects are stored; None if they never are."""
    has_fields = dataclasses.is_dataclass(kind) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))
    return kind.__name__ if has_fields and not inspect.isabstract(kind) and not issubclass(kind, Scheme) else None


def descendants(kind: type) -> Iterator[type]:
    yield kind
    children: list[type] = kind.__subclasses__()
    for child in children:
        yield from descendants(child)


def _find(kinds: tuple[Any, ...], name: str, name_of: Callable[[type], str | None]) -> Any:
    bases = tuple(kind for kind in kinds if isinstance(kind, type) and kind not in (*_PLAIN, object, Any))
    for attempt in range(2):
        if attempt:
            _load_all()
        for each in (each for base in bases for each in descendants(base)):
            if name and name_of(each) == name:
                return each
    raise Unknown(name)


def _load_all() -> None:
    """Import the algorithms and the edits, whose classes no annotation names."""
    discovery.load_all()
    for package in (data, formats):
        for module in pkgutil.iter_modules(package.__path__):
            if module.name.startswith("edit"):
                import_module(f"{package.__name__}.{module.name}")


@cache
def _fields(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    if issubclass(kind, tuple):
        return hints
    return {field.name: hints[field.name] for field in dataclasses.fields(kind) if field.init}


@cache
def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _fits(value: Any, kind: Any) -> bool:
    if kind is Any:
        return True
    if isinstance(value, np.ndarray):
        return get_origin(kind) is np.ndarray and _holds(value, get_args(get_args(kind)[1])[0])
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    return get_origin(kind) is None and isinstance(value, (int, float) if kind is float else kind)


def _holds(array: Array, scalar: Any) -> bool:
    # To numpy, a span of time is a kind of integer.
    return scalar is Any or (np.issubdtype(array.dtype, get_origin(scalar) or scalar) and array.dtype.kind != "m")


def _texts(stored: list[Any]) -> Array:
    if not all(each is None or isinstance(each, str) for each in stored):
        raise TypeError("a column of strings holds something else")
    return np.array(stored, object)
