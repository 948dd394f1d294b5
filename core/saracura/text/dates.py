"""Dates in the text of models and labels. Tables hold them as milliseconds."""

import math

from saracura.data import Attribute, Kind
from saracura.stats.histogram import DAY

SECOND = 1000


def format_date(value: float, unit: int = SECOND) -> str:
    """A moment such as a mean or a cut, rounded down to a whole `unit` of milliseconds."""
    if not math.isfinite(value) or abs(value) >= 2**62:
        return "?"
    return str(Attribute("", Kind.DATE).text(round(value) // unit * unit))


def unit_of(attribute: Attribute) -> int:
    """What an attribute's values are divided by where a slope or a spread is shown: dates count in days."""
    return DAY if attribute.kind is Kind.DATE else 1


def name_in_equation(attribute: Attribute) -> str:
    """An attribute's name in an equation that counts it in its `unit_of`."""
    return f"{attribute.name} (days since 1970)" if attribute.kind is Kind.DATE else attribute.name
