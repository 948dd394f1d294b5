"""Schemes as Weka's reports name them."""

from saracura.schemes import Scheme
from saracura.schemes.option_strings import join


def weka_name(scheme: Scheme) -> str:
    return f"weka.{scheme.family}s.{scheme.group.replace(' ', '.')}.{scheme.name.rpartition('.')[2]}"


def weka_line(scheme: Scheme) -> str:
    """A scheme as Weka's reports name it."""
    return f"{weka_name(scheme)} {join(scheme.words()[1:])}"
