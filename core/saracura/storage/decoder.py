"""From JSON values and arrays back to objects.

The annotations lead: a field gets only a value of its own type, so a file cannot choose what is built.
"""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from saracura.runtime.arrays import Array, Floats
from saracura.runtime.errors import SaracuraError
from saracura.schemes import Scheme
from saracura.storage.contents import SCHEME_TAG, Contents, Entry, NewerRelease
from saracura.storage.registry import find_by_tag, list_fields


def decode(contents: Contents, annotation: Any) -> Any:
    """Build the root object. Raises `NewerRelease` or, for any flaw, one of Python's own errors."""
    return _Decoder(contents, build=True).decode(contents.root, annotation)


def check_types(contents: Contents, annotation: Any) -> None:
    """Raise if some field holds what its annotation does not allow. No stored class is built."""
    _Decoder(contents, build=False).decode(contents.root, annotation)


def list_alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or the one type."""
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


_alternatives = cache(list_alternatives)


class _Decoder:
    def __init__(self, contents: Contents, build: bool) -> None:
        self._contents, self._builds = contents, build
        self._objects: dict[int, Any] = {}
        self._checked: dict[tuple[int, int], Any] = {}

    def decode(self, encoded: Any, annotation: Any) -> Any:
        if type(encoded) is annotation:
            return encoded
        if type(encoded) is not dict or "object" not in encoded:
            return self._decode_plain(encoded, _alternatives(annotation))
        # Every header of a wide table refers to the same attributes, whose type needs checking only once.
        if (key := (encoded["object"], id(annotation))) not in self._checked:
            self._checked[key] = self._decode_object(encoded["object"], _alternatives(annotation))
        return self._checked[key]

    def _decode_plain(self, encoded: Any, types: tuple[Any, ...]) -> Any:
        if isinstance(encoded, list):
            return self._decode_tuple(encoded, types)
        value = encoded
        if isinstance(encoded, dict):
            if "pairs" in encoded:
                ((key_type, value_type),) = (get_args(each) for each in types if get_origin(each) is Mapping)
                return {self.decode(key, key_type): self.decode(each, value_type) for key, each in encoded["pairs"]}
            value = Path(encoded["path"]) if "path" in encoded else float(encoded["number"])
        for each in types:
            if isinstance(each, type) and issubclass(each, Enum) and value is not None:
                return each(value)
            if _is_instance(value, each):
                return value
        raise _mismatch(type(value), types)

    def _decode_tuple(self, encoded: list[Any], types: tuple[Any, ...]) -> tuple[Any, ...]:
        error = _mismatch(tuple, types)
        for parts in (get_args(each) for each in types if get_origin(each) is tuple):
            parts = parts[:1] * len(encoded) if parts[-1] is ... else parts
            try:
                return tuple(self.decode(each, part) for each, part in zip(encoded, parts, strict=True))
            except TypeError as inner:
                error = inner
        raise error

    def _decode_object(self, index: int, types: tuple[Any, ...]) -> Any:
        entry = self._contents.objects[index]
        if "tag" in entry and entry["tag"] != SCHEME_TAG:
            cls = find_by_tag(entry["tag"]).cls
            if not any(isinstance(each, type) and get_origin(each) is None and issubclass(cls, each) for each in types):
                raise _mismatch(cls, types)
            if index not in self._objects:
                self._objects[index] = self._build(cls, entry["fields"])
            return self._objects[index]
        if index not in self._objects:
            self._objects[index] = _parse_scheme(**entry["fields"]) if "tag" in entry else self._read_array(entry)
        value = self._objects[index]
        if any(_is_instance(value, each) for each in types):
            return value
        if isinstance(value, np.ndarray) and Floats in types and np.can_cast(value.dtype, np.float64):
            floats = value.astype(np.float64)
            floats.flags.writeable = value.flags.writeable
            return floats
        raise _mismatch(type(value), types)

    def _build(self, cls: Any, encoded: dict[str, Any]) -> Any:
        fields, values = list_fields(cls), {}
        if encoded.keys() != fields.keys():
            raise TypeError(f"{cls.__name__} has other fields than {list(encoded)}")
        for key, (name, annotation) in fields.items():
            try:
                values[name] = self.decode(encoded[key], annotation)
            except TypeError as error:
                raise TypeError(f"{cls.__name__}.{name}: {error}") from None
        if not self._builds:
            return object()
        value = getattr(cls, "from_state", cls)(**values)
        if hasattr(value, "validate"):
            value.validate()
        return value

    def _read_array(self, entry: Entry) -> Array:
        if "array" in entry:
            array = self._contents.arrays[entry["array"]].view()
        elif all(each is None or isinstance(each, str) for each in entry["texts"]):
            array = np.array(entry["texts"], object)
        else:
            raise TypeError("a column of strings holds something else")
        # Kernels are compiled for one or the other, so an array comes back as it was.
        array.flags.writeable = not entry["read_only"]
        return array


def _parse_scheme(family: str, options: str) -> Scheme:
    try:
        return Scheme.find_family(family).parse(options)
    except SaracuraError:
        raise NewerRelease(options) from None


def _is_instance(value: Any, annotation: Any) -> bool:
    origin = get_origin(annotation)
    if isinstance(value, np.ndarray):
        return origin is np.ndarray and _has_dtype(value, get_args(get_args(annotation)[1])[0])
    if origin is Literal:
        return value in get_args(annotation)
    return origin is None and isinstance(value, (int, float) if annotation is float else annotation)


def _has_dtype(array: Array, scalar: Any) -> bool:
    if scalar is Any:
        return array.dtype.kind in "biufO"
    # To numpy, a span of time is a kind of integer.
    return np.issubdtype(array.dtype, get_origin(scalar) or scalar) and array.dtype.kind != "m"


def _mismatch(found: type, wanted: tuple[Any, ...]) -> TypeError:
    return TypeError(f"a {found.__name__} stands where one of {wanted} belongs")
