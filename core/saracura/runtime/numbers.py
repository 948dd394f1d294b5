"""Numbers to and from text."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import numpy as np

from saracura.runtime.arrays import Floats
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, numeral

# Wide enough for the largest double with the decimals of the smallest.
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}(?:(?P=mark)\d{3})*(?P<fraction>(?!(?P=mark))[.,]\d+)?")


class AmbiguousNumber(SaracuraError):
    """A number whose one mark could be a decimal mark or stand between thousands."""


def parse_number(text: str, whole: bool = False, decimal: str = ".") -> float:
    """Read a number that a person typed, with either decimal mark and any marks between thousands.

    `1,000` could be one or a thousand, so it is refused. A lone point is a decimal mark, as in Weka's option strings,
    unless the number has to be `whole`. Where the usual mark, `decimal`, is a comma, the two trade places.
    """
    plain = text.strip().replace("−", "-")
    if grouped := _GROUPED.fullmatch(plain):
        mark = grouped["mark"]
        if plain.count(mark) > 1 or grouped["fraction"]:
            plain = plain.replace(mark, "")
        elif mark != decimal or whole:
            large, small = plain.replace(mark, ""), format_exact(float(plain.replace(mark, ".")))
            small = small.replace(".", decimal)
            raise AmbiguousNumber(
                Message(
                    "'{text}' could mean {large} or {small}. Write it in one of these two ways.",
                    text=text,
                    large=large,
                    small=small,
                )
            )
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or "_" in text:
        raise SaracuraError(Message("'{text}' is not a number.", text=text))
    return value


def format_exact(value: float) -> str:
    """The shortest text that reads back as the same number: 3, 0.1, 1e-12."""
    return repr(float(value)).removesuffix(".0")


def format_rounded(value: float, decimals: int) -> str:
    """A number as Weka usually prints it: half away from zero on the binary value, without trailing zeros."""
    value = float(value)
    text = _quantize(Decimal(value), decimals) if _is_special(value, decimals) else f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def format_all_rounded(values: Floats, decimals: int) -> list[str]:
    """Format a whole array as `format_rounded` does, far faster than one call for each value."""
    numbers = values.tolist()
    texts = (f"%.{decimals}f " * len(numbers) % tuple(numbers)).split()
    texts = [text.rstrip("0").rstrip(".") for text in texts] if decimals else texts
    with np.errstate(all="ignore"):
        for i in np.flatnonzero(_is_special(values, decimals)).tolist():
            texts[i] = format_rounded(numbers[i], decimals)
    return texts


def format_fixed(value: float, decimals: int) -> str:
    """A number as in Weka's tables: exactly this many decimals, half up on the shortest decimal form."""
    return _quantize(Decimal(repr(float(value))), decimals)


def rounded_numeral(value: float, decimals: int) -> Message:
    """What `format_rounded` writes, as a message that follows the locale."""
    return numeral(format_rounded(value, decimals))


def fixed_numeral(value: float, decimals: int) -> Message:
    """What `format_fixed` writes, as a message that follows the locale."""
    return numeral(format_fixed(value, decimals))


def format_like_java(value: float) -> str:
    """A number as Java prints a double: 3.0, 0.25, 1.0E7."""
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    if not math.isfinite(value):
        return str(Decimal(value))
    digits, exponent = f"{Decimal(repr(float(value))).normalize():E}".split("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def _is_special(value: Any, decimals: int) -> Any:
    """Whether Python's quicker format would differ from Weka's: on an exact half, a huge value or NaN."""
    return (value != value) | (abs(value) >= 1e15) | (value * 2.0 ** (decimals + 1) % 2 == 1)


def _quantize(value: Decimal, decimals: int) -> str:
    if not value.is_finite():
        return "?" if value.is_nan() else str(value)
    return f"{_ROUNDING.quantize(value, Decimal(1).scaleb(-decimals)):f}"
