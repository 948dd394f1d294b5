"""Saracura's Python API: reading and writing tables, every scheme by its name, and evaluation."""

from importlib import import_module
from typing import Any

import lazy_loader

__version__ = "0.4.0"

# The public names are those of __init__.pyi. They load on first use, so that a command pays only for what it runs.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__:
        return _load(name)
    # A scheme that the user wrote is not in the stub.
    for scheme in import_module("saracura.schemes").Scheme.available() if name[:1].isupper() else ():
        if scheme.__name__ == name:
            return scheme
    raise AttributeError(f"saracura has no function or scheme named {name!r}")
