"""Finding the schemes. An algorithm's file needs no entry anywhere else."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

PACKAGES = ("classifiers", "filters", "associators", "clusterers", "outliers", "selection")


def load_all(packages: tuple[str, ...] = PACKAGES) -> None:
    for module in _modules(packages):
        import_module(module)


def load_likely(name: str) -> None:
    """Import only the files that are named after this scheme, which spares a short command all the others."""
    for module in _modules(PACKAGES):
        if module.rpartition(".")[2].replace("_", "") == name.rpartition(".")[2].lower():
            import_module(module)


@cache
def _modules(packages: tuple[str, ...]) -> list[str]:
    root = Path(__file__).parent.parent
    return [
        f"saracura.{package}.{module.name}"
        for package in packages
        for module in pkgutil.iter_modules([str(root / package)])
    ]
