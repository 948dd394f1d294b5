"""Cost matrices as text: `[0 1; 5 0]` has a row for each actual class and a column for each predicted one."""

import re

import numpy as np

from saracura.data import Attribute
from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_exact, parse_number


def parse_costs(text: str) -> Floats:
    rows = [row.strip() for row in text.strip().removeprefix("[").removesuffix("]").split(";") if row.strip()]
    # Commas part the numbers only where spaces alone give too few; elsewhere they are decimal marks.
    for separator in (r",?\s+", r"\s*,\s*"):
        cells = [re.split(separator, row) for row in rows]
        if cells and all(len(row) == len(cells) for row in cells):
            return np.array([[parse_number(cell) for cell in row] for row in cells])
    raise SaracuraError(
        Message("A cost matrix has as many lines as columns, like [0 1; 5 0], and '{text}' has not.", text=text)
    )


def format_costs(costs: Floats) -> str:
    return "[" + "; ".join(" ".join(map(format_exact, row)) for row in costs) + "]"


def equal_costs(classes: int) -> Floats:
    """The cost matrix in which every mistake costs 1."""
    return 1 - np.eye(classes)


def costs_for(text: str, target: Attribute) -> Floats:
    """The cost matrix in a text, if it suits the class. With no text, every mistake costs 1."""
    if not target.is_nominal:
        raise SaracuraError(Message("Costs need a nominal class, and '{target}' is not.", target=target.name))
    costs = parse_costs(text) if text.strip() else equal_costs(len(target.labels))
    if len(costs) != len(target.labels):
        raise SaracuraError(
            Message(
                "The cost matrix is for {classes} classes, and '{target}' has {labels}.",
                classes=len(costs),
                target=target.name,
                labels=len(target.labels),
            )
        )
    return costs
