"""The date patterns of Java's SimpleDateFormat, in which ARFF declares its dates.

A date is a count of milliseconds since 1970, and a time with no zone is taken as it stands.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from itertools import pairwise
from time import time
from typing import TYPE_CHECKING, NamedTuple

from saracura.formats.arff.dates.java_calendar import count_days, describe_day, find_day, split_day
from saracura.formats.arff.dates.java_zones import OFFSET, WHOLE_HOURS, ZONE, parse_zone
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly

if TYPE_CHECKING:
    import polars as pl

ISO = "yyyy-MM-dd'T'HH:mm:ss"
_DAY = 86_400_000
_MAX_DATE = 8 * 10**15
"""About the year 255,000, near the end of what polars holds."""
_PIECE = re.compile(r"''|'((?:[^']|'')+)'|([A-Za-z])\2*|.", re.DOTALL)
_LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX"
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NAMES = {
    "M": dict(enumerate(_MONTHS, 1)),
    "E": dict(enumerate(_WEEKDAYS, 1)),
    "a": {0: "AM", 1: "PM"},
    "G": {0: "BC", 1: "AD"},
}
_NUMBERS = {name[:3].lower(): number for names in _NAMES.values() for number, name in names.items()}
# The fields that polars reads and writes as Java does: each one's directive, and the texts for which that holds.
_PLAIN = {
    "yyyy": ("%Y", "(?:1[6-9]|[2-9][0-9])[0-9]{2}"),
    "MM": ("%m", "[0-9]{2}"),
    "M": ("%-m", "[0-9]{1,2}"),
    "MMM": ("%b", "[A-Za-z]{3}"),
    "MMMM": ("%B", f"(?:{'|'.join(_MONTHS)})"),
    "dd": ("%d", "[0-9]{2}"),
    "d": ("%-d", "[0-9]{1,2}"),
    "EEE": ("%a", "[A-Za-z]{3}"),
    "HH": ("%H", "[0-9]{2}"),
    "H": ("%-H", "[0-9]{1,2}"),
    "hh": ("%I", "[0-9]{2}"),
    "h": ("%-I", "[0-9]{1,2}"),
    "a": ("%p", "[AP]M"),
    "mm": ("%M", "[0-9]{2}"),
    "m": ("%-M", "[0-9]{1,2}"),
    "s": ("%-S", "[0-5]?[0-9]"),
    "ss": ("%S", "[0-5][0-9]"),
    "SSS": ("%3f", "[0-9]{3}"),
    "Z": ("%z", OFFSET),
    "X": ("%#z", f"(?:{WHOLE_HOURS})"),
    "XX": ("%#z", f"(?:Z|{OFFSET})"),
    "XXX": ("%#z", f"(?:Z|{OFFSET})"),
}
_PLAIN_LETTERS = {"".join(sorted("yMd" + clock)) for clock in ("", "Hm", "Hms", "HmsS", "hma", "hmsa", "hmsSa")}
_UTC = {"%z": "+0000", "%#z": "Z"}


class _Piece(NamedTuple):
    text: str
    letter: str = ""
    """The letter of a field, which its text repeats; empty if the text stands for itself."""

    @property
    def is_name(self) -> bool:
        return self.letter in _NAMES and (self.letter != "M" or len(self.text) > 2)

    @property
    def is_zone(self) -> bool:
        return self.letter in ("z", "Z", "X")

    @property
    def is_number(self) -> bool:
        return bool(self.letter) and not self.is_name and not self.is_zone


@cache
def split_pattern(pattern: str) -> tuple[_Piece, ...]:
    """The fields of a pattern and the texts between them. The empty pattern is `ISO`."""
    found = list(_PIECE.finditer(pattern or ISO))
    letters = {each[2] for each in found if each[2]}
    for letter in sorted(letters.difference(_LETTERS)):
        raise SaracuraError(
            Message(
                "the date pattern {pattern} has the letter '{letter}', which cannot be read",
                pattern=quote_briefly(pattern),
                letter=letter,
            )
        )
    # Beside a month, the year of a week is a slip for the year. Weka would make all the dates of a year the same.
    synonyms = str.maketrans({"L": "M", "Y": "y" if letters & set("MLD") and "w" not in letters else "Y"})
    return tuple(
        _Piece(each[0].translate(synonyms), each[2].translate(synonyms))
        if each[2]
        else _Piece((each[1] or each[0]).replace("''", "'"))
        for each in found
    )


def widen_years(pattern: str) -> str:
    """The pattern with years of four digits, whose meaning does not depend on when they are read."""
    return _PIECE.sub(lambda each: each[2] * 4 if each[0] in ("y", "yy", "Y", "YY") else each[0], pattern)


def parse(text: str, pattern: str) -> float:
    """As in Weka, whatever follows the pattern's last field is ignored. Raises ValueError."""
    match = _compile(pattern).match(text)
    if match is None:
        if pattern:
            raise ValueError(text)
        # Weka refuses the other forms of ISO 8601, such as a day with no time, but they leave no doubt.
        moment = datetime.fromisoformat(text)
        return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
    fields, short_year = {}, ""
    for (key, kind), word in zip(_list_fields(pattern), match.groups(), strict=True):
        fields[key] = parse_zone(word) if key == "z" else _NUMBERS[word[:3].lower()] if kind == "name" else int(word)
        if kind == "short year" and len(word) == 2:
            short_year = key
    if short_year:
        # It is one of the hundred years that began 80 years ago.
        today, clock = divmod(int(time() * 1000), _DAY)
        year, month, day = split_day(today)
        year -= 80
        fields[short_year] = year + (fields[short_year] - year) % 100
        if fields[short_year] == year:
            with suppress(ValueError):
                if (date := _combine(fields)) >= count_days(year, month, day) * _DAY + clock:
                    return date
            fields[short_year] += 100
    return _combine(fields)


def find_ignored(text: str, pattern: str) -> str:
    """The end of a text that `parse` does not read."""
    match = _compile(pattern).match(text)
    return text[match.end() :].strip() if match else ""


def parse_plain(texts: "pl.Series", pattern: str) -> "pl.Series | None":
    """As `parse` for many texts at once, if they and the pattern are plain enough for polars."""
    import polars as pl

    if re.search(r"[.,:]SS?$", pattern):
        # To polars, .5 is half a second and not 5 milliseconds.
        texts = texts.str.replace(r"([.,:])([0-9])$", "${1}0$2").str.replace(r"([.,:])([0-9]{2})$", "${1}0$2")
        pattern = pattern.rstrip("S") + "SSS"
    plain = _translate(pattern)
    if plain and texts.str.contains(plain[1]).all():
        with suppress(pl.exceptions.PolarsError):
            return texts.str.to_datetime(plain[0], time_unit="ms").dt.epoch("ms")
    return None


def spell(dates: "pl.Series", pattern: str) -> "pl.Series":
    """The texts of a series of datetimes, in UTC."""
    import polars as pl

    plain = _translate(pattern)
    if plain and dates.dt.year().is_between(1600, 9999).all():
        return dates.dt.strftime(re.sub("%.z?", lambda each: _UTC.get(each[0], each[0]), plain[0]))
    values = dates.dt.epoch("ms").to_list()
    texts = {value: _spell_one(value, pattern) for value in set(values) if value is not None}
    return pl.Series(dates.name, [texts.get(value) for value in values], pl.String)


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    """An expression with a group for each field."""
    pieces, parts = split_pattern(pattern), []
    for piece, following in zip(pieces, [*pieces[1:], _Piece("")], strict=True):
        if piece.is_number:
            # The number of letters counts only where nothing parts two numbers.
            form = f"[0-9]{{1,{len(piece.text)}}}+" if following.is_number else "[0-9]{1,9}+(?![0-9])"
        elif piece.is_name:
            form = f"(?ai:{'|'.join(f'{name}|{name[:3]}' for name in _NAMES[piece.letter].values())})"
        else:
            form = WHOLE_HOURS if piece.text == "X" else ZONE
        parts.append(rf"[ \t]*+({form})" if piece.letter else re.escape(piece.text))
    return re.compile("".join(parts), re.ASCII)


@cache
def _list_fields(pattern: str) -> tuple[tuple[str, str], ...]:
    """Each field's letter in `java_calendar`, or `z` for a zone, and its kind."""
    return tuple(
        (
            "z" if each.is_zone else each.letter.replace("E", "u"),
            "name" if each.is_name else "short year" if each.text in ("y", "yy", "Y", "YY") else "other",
        )
        for each in split_pattern(pattern)
        if each.letter
    )


def _describe_time(clock: int) -> dict[str, int]:
    hour = clock // 3_600_000
    hours = {"H": hour, "k": hour or 24, "K": hour % 12, "h": hour % 12 or 12, "a": hour // 12}
    return hours | {"m": clock // 60_000 % 60, "s": clock // 1000 % 60, "S": clock % 1000}


def _combine(fields: dict[str, int]) -> int:
    """The date with these fields. Raises ValueError if one is out of range or contradicts another."""
    get = fields.get
    hour = get("H", get("k", get("K", get("h", 0)) % 12 + 12 * get("a", 0))) % 24
    clock = ((hour * 60 + get("m", 0)) * 60 + get("s", 0)) * 1000 + get("S", 0)
    if any(get(letter, value) != value for letter, value in _describe_time(clock).items()):
        raise ValueError(fields)
    date = _find_day(tuple(item for item in fields.items() if item[0] in "GyYMdDuwWF")) * _DAY + clock
    if abs(date) > _MAX_DATE:
        raise ValueError(fields)
    return date - get("z", 0) * 60_000


@lru_cache(2**16)
def _find_day(fields: tuple[tuple[str, int], ...]) -> int:
    return find_day(dict(fields))


@cache
def _translate(pattern: str) -> tuple[str, str] | None:
    """The pattern as polars' directives, and an expression for the texts that it reads as Java does."""
    import polars as pl

    pieces = split_pattern(pattern)
    letters = [each.letter for each in pieces if each.letter]
    if (
        any(each.text not in _PLAIN if each.letter else re.search(r"\d", each.text) for each in pieces)
        or any(a.is_number and b.is_number and 1 in (len(a.text), len(b.text)) for a, b in pairwise(pieces))
        or len(set(letters)) < len(letters)
        or "".join(sorted(set(letters) - set("EZX"))) not in _PLAIN_LETTERS
    ):
        return None
    parts = [
        _PLAIN[each.text] if each.letter else (each.text.replace("%", "%%"), pl.escape_regex(each.text))
        for each in pieces
    ]
    return "".join(directive for directive, _ in parts), f"^{''.join(form for _, form in parts)}$"


def _spell_one(date: int, pattern: str) -> str:
    days, clock = divmod(date, _DAY)
    fields, words = describe_day(days) | _describe_time(clock), []
    for piece in split_pattern(pattern):
        value, width = fields.get(piece.letter.replace("E", "u"), 0), len(piece.text)
        if piece.is_number:
            words.append(str(value % 100 if piece.text in ("yy", "YY") else value).zfill(width))
        elif piece.is_name:
            words.append(_NAMES[piece.letter][value][: None if width > 3 else 3])
        else:
            words.append({"z": "UTC", "Z": "+0000", "X": "Z", "": piece.text}[piece.letter])
    return "".join(words)
