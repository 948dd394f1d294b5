"""From stored classes, schemes and plain values to JSON values and arrays."""

import math
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from saracura.runtime.messages import Message
from saracura.schemes import Scheme
from saracura.storage.contents import SCHEME_TAG, SCHEME_VERSION, Contents, Reference
from saracura.storage.registry import find_by_class, list_fields


def encode(value: object) -> Contents:
    """List each object once, after those that it holds."""
    encoder = _Encoder()
    encoder.contents.root = encoder.encode(value)
    return encoder.contents


class _Encoder:
    def __init__(self) -> None:
        self.contents = Contents()
        # The objects are kept too, or a new one could take the id of one that has gone.
        self._seen: dict[int, tuple[Reference, object]] = {}

    def encode(self, value: Any) -> Any:
        if seen := self._seen.get(id(value)):
            return seen[0]
        if isinstance(value, np.generic | Enum):
            value = value.value if isinstance(value, Enum) else value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"number": repr(value)}
        if value is None or (isinstance(value, bool | int | float | str) and not isinstance(value, Message)):
            return value
        if isinstance(value, Path):
            return {"path": str(value)}
        if isinstance(value, dict):
            return {"pairs": [self.encode(pair) for pair in value.items()]}
        if type(value) is tuple:
            return [self.encode(each) for each in value]
        reference = self._add(value)
        self._seen[id(value)] = reference, value
        return reference

    def _add(self, value: Any) -> Reference:
        if isinstance(value, np.ndarray):
            if value.dtype != object:
                return self.contents.add_array(value)
            return self.contents.add({"texts": value.tolist(), "read_only": not value.flags.writeable})
        if isinstance(value, Scheme):
            tag, version, fields = SCHEME_TAG, SCHEME_VERSION, {"family": value.family, "options": str(value)}
        else:
            stored_type = find_by_class(value.__class__)
            state = value.to_state() if hasattr(value, "to_state") else None
            tag, version, fields = stored_type.tag, stored_type.version, {}
            for key, (name, _) in list_fields(stored_type.cls).items():
                fields[key] = self.encode(getattr(value, name) if state is None else state[name])
        self.contents.versions[tag] = version
        return self.contents.add({"tag": tag, "fields": fields})
