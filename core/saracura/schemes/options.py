"""Options, declared once on a scheme's fields. Forms, option strings and the manual all read them from here."""

import dataclasses
import math
import numbers
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, cast, get_args, get_origin, get_type_hints

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, declared
from saracura.runtime.numbers import AmbiguousNumber, format_exact, parse_number


@dataclass(frozen=True)
class Option:
    """Goes in the `Annotated` of a field of type bool, int, float, str, a Literal of strings, or a scheme.

    A number may be `| None`, for "automatic". A `tuple[X, ...]` of strings or schemes repeats its flag. The flag of
    a bool means the opposite of its default.
    """

    help: str
    flag: str = ""
    low: float = -math.inf
    high: float = math.inf
    """Files store option strings, so narrowing `low` or `high` needs a migration."""
    limit: float = math.inf
    """The largest value worth running. A larger one is refused only when the work is to start."""
    label: str = ""
    """The option's name in the form, where the field's own name will not do."""
    words: tuple[str, ...] = ()
    """For a Literal: what follows the flag for each choice or, with no flag, each choice's own flag."""
    trailing: bool = False
    """For a scheme: its options come last, after `--`, as with Weka's -W."""
    slider: tuple[float, float] | None = None
    """The useful range, for windows that redraw as the option moves."""
    logarithmic: bool = False
    editor: str = ""
    """For a str: the name of a special editor in the form, such as "attributes"."""


@dataclass(frozen=True)
class Field:
    """An option together with what its field says: name, type and default."""

    name: str
    option: Option
    type: Any
    default: Any
    choices: tuple[str, ...] = ()
    optional: bool = False
    repeated: bool = False

    @property
    def label(self) -> Message:
        return declared(self.option.label or self.name.replace("_", " ").capitalize())

    @property
    def help(self) -> Message:
        return declared(self.option.help)

    @property
    def is_scheme(self) -> bool:
        return self.type not in (bool, int, float, str)

    @property
    def words(self) -> dict[str, str]:
        """Each choice's spelling in an option string."""
        return dict(zip(self.choices, self.option.words or self.choices, strict=True))

    @property
    def allowed_values(self) -> str:
        """The values allowed, in words."""
        if self.choices:
            return Message("one of {choices}", choices=", ".join(self.choices))
        if self.is_scheme:
            return cast(str, self.type.noun)
        if self.type not in (int, float):
            return Message("true or false") if self.type is bool else Message("text")
        kind = Message("a whole number") if self.type is int else Message("a number")
        low, high = self.option.low, min(self.option.high, self.option.limit)
        if math.isfinite(low):
            return (
                Message("{kind} from {low} to {high}", kind=kind, low=low, high=high)
                if math.isfinite(high)
                else Message("{kind} from {low} up", kind=kind, low=low)
            )
        return Message("{kind} up to {high}", kind=kind, high=high) if math.isfinite(high) else kind

    def parse(self, text: str, decimal: str = ".") -> Any:
        """One value from its text. `decimal` is the usual decimal mark, which in an option string is the point."""
        if self.is_scheme:
            return self.type.parse(text)
        if self.choices:
            spellings = {word.casefold(): choice for choice, word in self.words.items()}
            return self._convert_one(spellings.get(text.casefold(), text))
        if self.type is str:
            return text
        if self.optional and not text.strip():
            return None
        try:
            is_digits = re.fullmatch(r"-?[1-9]\d{0,18}", text)
            return self._convert_one(int(text) if is_digits else parse_number(text, self.type is int, decimal))
        except AmbiguousNumber as error:
            raise SaracuraError(Message("{option}: {error}", option=self._title, error=error)) from None
        except SaracuraError:
            raise self._make_error(text) from None

    def convert(self, value: Any) -> Any:
        """The value in its field's own type, if it is allowed."""
        if self.repeated:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            return tuple(map(self._convert_one, value if several else [value]))
        return None if value is None and self.optional else self._convert_one(value)

    def check_limit(self, value: Any) -> None:
        if self.is_scheme:
            for scheme in value if self.repeated else [value]:
                scheme.check_options()
        elif self.option.limit < math.inf and value is not None and value > self.option.limit:
            raise self._make_error(format_exact(value))

    def _convert_one(self, value: Any) -> Any:
        if self.type in (int, float):
            real = isinstance(value, numbers.Real) and _is_finite(value)
            if real and self.option.low <= value <= self.option.high and (self.type is float or value == int(value)):
                return self.type(value)
        elif self.is_scheme and isinstance(value, str):
            return self.type.parse(value)
        elif isinstance(value, self.type) and (not self.choices or value in self.choices):
            return value
        raise self._make_error(value)

    def _make_error(self, value: Any) -> SaracuraError:
        return SaracuraError(
            Message(
                "{option} must be {allowed_values}, not '{value}'.",
                option=self._title,
                allowed_values=self.allowed_values,
                value=value,
            )
        )

    @property
    def _title(self) -> str:
        return Message("{label} ({flag})", label=self.label, flag=self.option.flag) if self.option.flag else self.label


def _is_finite(value: numbers.Real) -> bool:
    try:
        return math.isfinite(value)
    except OverflowError:
        return False


@cache
def fields_of(scheme: Any) -> tuple[Field, ...]:
    """The options that a scheme's class declares, in order."""
    hints = get_type_hints(scheme, include_extras=True)
    found = []
    for field in dataclasses.fields(scheme):
        kind, option = get_args(hints[field.name])
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        origin, inner = get_origin(kind), get_args(kind)
        if origin is Literal:
            found.append(Field(field.name, option, str, default, choices=inner))
        else:
            optional = origin is UnionType and NoneType in inner
            kind = inner[0] if origin else kind
            found.append(Field(field.name, option, kind, default, optional=optional, repeated=origin is tuple))
    return tuple(found)
