"""Saracura's Python API: reading and writing tables, every scheme by its name, and evaluation."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Names load on first use, so that a command pays only for what it runs.
_HOMES = {
    "Attribute": "data",
    "Dataset": "data",
    "Document": "history",
    "Kind": "data",
    "SetClass": "history.steps",
    "Classifier": "schemes",
    "Filter": "schemes",
    "SaracuraError": "runtime.errors",
    "read": "formats",
    "write": "formats",
    "save_model": "storage.models",
    "load_model": "storage.models",
    "Evaluation": "evaluation.result",
    "cross_validate": "evaluation.classify",
    "leave_one_out": "evaluation.classify",
    "percentage_split": "evaluation.classify",
    "evaluate_on": "evaluation.classify",
    "evaluate_on_training": "evaluation.classify",
    "train": "evaluation.classify",
    "associate": "association.rule_table",
    "cluster": "tasks.clustering",
    "elbow": "tasks.clustering",
    "find_outliers": "tasks.anomalies",
    "select_attributes": "tasks.selection",
    "read_images": "images.table",
    "generate_faces": "images.faces",
    "compare": "comparison.analysis",
    "report": "reports.any_result",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"saracura.{_HOMES[name]}"), name)
    if name[:1].isupper():
        for scheme in import_module("saracura.schemes").Scheme.available():
            if scheme.__name__ == name:
                return scheme
    raise AttributeError(f"saracura has no function or scheme named {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *(scheme.__name__ for scheme in import_module("saracura.schemes").Scheme.available())]
