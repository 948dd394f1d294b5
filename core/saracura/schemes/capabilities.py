"""What data a scheme can take and, when it cannot, the reason and the cure."""

from enum import Flag, auto

import numpy as np

from saracura.data import Dataset
from saracura.data.matrix import check_finite
from saracura.runtime.errors import Fix, SaracuraError
from saracura.runtime.messages import Message

# A numeric attribute with no more values than this is likelier to hold codes than measurements.
FEW_VALUES = 20
# A confusion matrix has the square of this many cells.
MAX_CLASSES = 3000


class Handles(Flag):
    NUMERIC = auto()
    NOMINAL = auto()
    MISSING = auto()
    WEIGHTS = auto()
    NOMINAL_CLASS = auto()
    NUMERIC_CLASS = auto()
    FINITE_ONLY = auto()
    """The scheme computes with the inputs, where others only compare them, so one infinity would spoil its model."""
    SPARSE = auto()
    """A sparse table, or an attribute with many labels, costs the scheme memory only by its entries."""

    ANY_INPUT = NUMERIC | NOMINAL | MISSING | WEIGHTS
    ANY_CLASS = NOMINAL_CLASS | NUMERIC_CLASS


def check(name: str, handles: Handles, data: Dataset) -> None:
    """Raise if the scheme cannot take the data. One that names no kind of class does not look at the class."""
    if handles & Handles.ANY_CLASS:
        _check_class(name, handles, data)
    if Handles.ANY_INPUT not in handles:
        _check_inputs(name, handles, data)
    if Handles.FINITE_ONLY in handles:
        check_finite(name, data, data.inputs)


def _check_class(name: str, handles: Handles, data: Dataset) -> None:
    if data.class_index is None:
        raise SaracuraError(Message("{name} needs a class. Choose the attribute to predict.", name=name))
    target, number = data.class_attribute, data.class_index + 1
    if target.is_nominal and Handles.NOMINAL_CLASS not in handles:
        raise SaracuraError(
            Message("{name} needs a numeric class, and '{target}' is nominal.", name=name, target=target.name)
        )
    if len(target.labels) > MAX_CLASSES:
        raise SaracuraError(
            Message(
                "'{target}' has {labels:,} labels, and a class may have {limit:,}. If it only names the rows, "
                "choose another class.",
                target=target.name,
                labels=len(target.labels),
                limit=MAX_CLASSES,
            )
        )
    if target.is_string:
        fix = Fix(Message("Convert '{target}' to nominal", target=target.name), f"StringToNominal -R {number}")
        raise SaracuraError(
            Message("{name} cannot predict '{target}', which is a string attribute.", name=name, target=target.name),
            fix,
        )
    if target.is_numeric and Handles.NUMERIC_CLASS not in handles:
        if len(np.unique(data.target[:10_000])) <= FEW_VALUES:
            fix = Fix(Message("Convert '{target}' to nominal", target=target.name), f"NumericToNominal -R {number}")
        else:
            fix = Fix(
                Message("Cut '{target}' into ranges", target=target.name),
                f"Discretize -R {number} -unset-class-temporarily",
            )
        raise SaracuraError(
            Message(
                "{name} needs a nominal class, and '{target}' is {kind}.",
                name=name,
                target=target.name,
                kind=target.kind.caption,
            ),
            fix,
        )
    check_finite(name, data, [data.class_index])


def _check_inputs(name: str, handles: Handles, data: Dataset) -> None:
    numeric, nominal, missing = (each in handles for each in (Handles.NUMERIC, Handles.NOMINAL, Handles.MISSING))
    for j in data.inputs:
        attribute = data.attributes[j]
        if attribute.is_numeric and not numeric:
            fix = Fix(Message("Discretize the numeric attributes"), "Discretize")
            raise SaracuraError(
                Message(
                    "{name} needs nominal attributes, and '{attribute}' is {kind}.",
                    name=name,
                    attribute=attribute.name,
                    kind=attribute.kind.caption,
                ),
                fix,
            )
        if attribute.is_nominal and not nominal:
            fix = Fix(Message("Convert the nominal attributes to 0 and 1"), "NominalToBinary")
            raise SaracuraError(
                Message(
                    "{name} needs numeric attributes, and '{attribute}' is nominal.",
                    name=name,
                    attribute=attribute.name,
                ),
                fix,
            )
        if not missing and data.missing(j).any():
            fix = Fix(Message("Replace the missing values"), "ReplaceMissingValues")
            raise SaracuraError(
                Message(
                    "{name} cannot take missing values, and '{attribute}' has some.",
                    name=name,
                    attribute=attribute.name,
                ),
                fix,
            )
    if Handles.WEIGHTS not in handles and data.is_weighted:
        raise SaracuraError(Message("{name} cannot take rows with weights other than 1.", name=name))
