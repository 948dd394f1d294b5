"""Finding the schemes. An algorithm's file needs no entry anywhere else, however deep it lies in these packages."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

PACKAGES = ("classifiers", "filters", "association.associators", "clusterers", "outliers", "selection")

FAMILIES: dict[str, type] = {}
"""Each family's base class, by the family's name."""
SCHEMES: dict[tuple[str, str], type] = {}
"""By family and name, for the modules that have been imported. A scheme that is defined again replaces the old one."""


def load_all(packages: tuple[str, ...] = PACKAGES) -> None:
    """Import every module of these packages."""
    for module in _list_modules(packages):
        import_module(module)


def load_likely(name: str) -> None:
    """Import only the modules that are named after this scheme, which spares a short command all the others."""
    for module in _list_modules(PACKAGES):
        if module.rpartition(".")[2].replace("_", "") == name.rpartition(".")[2].lower():
            import_module(module)


@cache
def _list_modules(packages: tuple[str, ...]) -> list[str]:
    return [module for package in packages for module in _walk(package)]


def _walk(package: str) -> Iterator[str]:
    # pkgutil.walk_packages would import each package that it meets.
    for module in pkgutil.iter_modules([str(Path(__file__).parents[1].joinpath(*package.split(".")))]):
        name = f"{package}.{module.name}"
        yield from _walk(name) if module.ispkg else [f"saracura.{name}"]
