"""What a column is: its name, its kind and, if nominal, its labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from saracura.runtime.arrays import Array, Bools
from saracura.runtime.messages import Message, date_text, numeral
from saracura.runtime.numbers import format_exact
from saracura.runtime.stored import stored

MISSING = -1
"""The code of a missing nominal value."""


class Kind(StrEnum):
    NUMERIC = "numeric"  # float64; NaN is missing
    NOMINAL = "nominal"  # int32 positions in the labels; -1 is missing
    STRING = "string"  # Python strings; None is missing
    DATE = "date"  # float64 milliseconds since 1970, as in Weka; NaN is missing

    @property
    def caption(self) -> Message:
        """The kind within a sentence."""
        return _WORDS[self][0]

    @property
    def heading(self) -> Message:
        """The kind by itself, as in a menu."""
        return _WORDS[self][1]


# Looking a member up in its enum costs more than all the rest of a question about an attribute.
_NUMERIC, _NOMINAL, _STRING, _DATE = Kind
_DTYPES = {_NUMERIC: np.float64, _NOMINAL: np.int32, _STRING: object, _DATE: np.float64}
_WORDS = {
    _NUMERIC: (Message("numeric"), Message("Numeric")),
    _NOMINAL: (Message("nominal"), Message("Nominal")),
    _STRING: (Message("string"), Message("String")),
    _DATE: (Message("date"), Message("Date")),
}


@stored("attribute")
@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind = Kind.NUMERIC
    labels: tuple[str, ...] = ()
    date_format: str = ""
    """The Java pattern with which dates are written to ARFF; empty means ISO 8601."""

    @classmethod
    def nominal(cls, name: str, labels: Iterable[str]) -> "Attribute":
        return cls(name, _NOMINAL, tuple(labels))

    @property
    def is_nominal(self) -> bool:
        return self.kind is _NOMINAL

    @property
    def is_numeric(self) -> bool:
        """Whether the attribute holds numbers or dates. Every scheme treats dates as numbers."""
        return self.kind is _NUMERIC or self.kind is _DATE

    @property
    def is_string(self) -> bool:
        return self.kind is _STRING

    @property
    def dtype(self) -> Any:
        return _DTYPES[self.kind]

    @property
    def missing_value(self) -> Any:
        """What is stored for a missing value."""
        return MISSING if self.is_nominal else None if self.is_string else np.nan

    def missing(self, values: Array) -> Bools:
        """A mask of the missing ones among stored values of this attribute."""
        found: Bools = np.isnan(values) if self.is_numeric else values == self.missing_value
        return found

    def decode(self, column: Array) -> Array:
        """A stored column as numbers, dates or texts, in which NaN, NaT or None is missing."""
        if self.is_nominal:
            # The index of a missing value, -1, picks the None at the end.
            return np.array([*self.labels, None], object).take(column)
        return column.astype("datetime64[ms]") if self.kind is _DATE else column

    def text(self, value: Any) -> str | None:
        """A stored value as people read it, with nothing rounded away; None if it is missing."""
        if self.is_nominal:
            return None if value == MISSING else self.labels[value]
        if self.is_string:
            return value if value is None or isinstance(value, str) else str(value)
        if value != value:
            return None
        if self.kind is _DATE:
            moment = str(np.datetime64(int(value), "ms"))
            return moment.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")
        return format_exact(value)

    def caption(self, value: Any) -> str | None:
        """What `text` gives, but a number or a date is a message that follows the locale."""
        text = self.text(value)
        if text is None or not self.is_numeric:
            return text
        return date_text(text) if self.kind is _DATE else numeral(text)
