"""Cost matrices as text: `[0 1; 5 0]` has a line for each actual class and a column for each predicted one."""

import re

import numpy as np

from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.numbers import exact, parse_number


def parse_costs(text: str) -> Floats:
    lines = [line.strip() for line in text.strip().removeprefix("[").removesuffix("]").split(";") if line.strip()]
    # Commas part the numbers only where spaces alone give too few; elsewhere they are decimal marks.
    for separator in (r",?\s+", r"\s*,\s*"):
        cells = [re.split(separator, line) for line in lines]
        if cells and all(len(line) == len(cells) for line in cells):
            return np.array([[parse_number(cell) for cell in line] for line in cells])
    raise SaracuraError(f"A cost matrix has as many lines as columns, like [0 1; 5 0], and '{text}' has not.")


def costs_text(costs: Floats) -> str:
    return "[" + "; ".join(" ".join(map(exact, line)) for line in costs) + "]"


def equal_costs(classes: int) -> Floats:
    """Every mistake costs 1."""
    return 1 - np.eye(classes)
