"""The date patterns of Java's SimpleDateFormat, in which ARFF declares its dates."""

import re
from datetime import UTC, datetime
from functools import cache

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import brief

ISO = "yyyy-MM-dd'T'HH:mm:ss"
_PIECE = re.compile(r"'((?:[^']|'')+)'|''|([A-Za-z])\2*|.", re.DOTALL)
# A run of one letter means the longest of these that it holds.
_DIRECTIVES = {
    "y": "%Y", "yy": "%y", "yyy": "%Y", "Y": "%Y", "YY": "%y", "YYY": "%Y", "M": "%m", "MMM": "%b", "MMMM": "%B",
    "d": "%d", "D": "%j", "E": "%a", "EEEE": "%A", "u": "%u", "a": "%p", "H": "%H", "k": "%H", "h": "%I", "K": "%I",
    "m": "%M", "s": "%S", "S": "%f", "z": "%Z", "Z": "%z", "X": "%z",
}  # fmt: skip


@cache
def directives(pattern: str) -> str:
    """The pattern in the notation of strptime."""

    def translated(piece: re.Match[str]) -> str:
        if not piece[2]:
            return (piece[1] or piece[0]).replace("''", "'").replace("%", "%%")
        for length in (4, 3, 2, 1):
            if piece[0][:length] in _DIRECTIVES:
                return _DIRECTIVES[piece[0][:length]]
        raise SaracuraError(f"the date pattern {brief(pattern)} has the letter '{piece[2]}', which cannot be read")

    return _PIECE.sub(translated, pattern or ISO)


def polars_directives(pattern: str) -> str:
    return directives(pattern).replace("%f", "%3f")


def parse(text: str, pattern: str) -> float:
    """Milliseconds since 1970; a time with no zone is taken as it stands. Raises ValueError."""
    try:
        moment = datetime.strptime(text, directives(pattern)) if pattern else datetime.fromisoformat(text)
    except re.error as error:
        raise ValueError(text) from error
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
