"""How people spell numbers, dates and missing values, and the values of many such texts at once."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import polars as pl

from saracura.runtime.arrays import Floats

ALWAYS_MISSING = ("", "?")
MAYBE_MISSING = ("na", "n/a", "nan", "null", "#n/a", "#n/d", "<na>")
"""Missing among numbers and dates, but kept in a column of text, where NA may be North America."""
NO_NUMBER = (
    *MAYBE_MISSING, "-", "--", "---", "–", "—", ".", "..", "...", "…", "*", "\\n", "none", "nil", "missing", "nat",
    "n.a.", "nd", "n/d", "n.d.", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#valor!", "#núm!", "#nv",
)  # fmt: skip

CODE = r"^(?:0[0-9]+|-?[0-9]{17,}|9[0-9]{15})$"
"""Digits that would not survive as a number: they have leading zeros, or are too many."""
ADDRESS = r"^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])$"
"""A computer's address, whose points group no thousands."""
UNIT = r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽%]"
_DATES_AT_ONCE = 50_000
_SPACES = " \u00a0\u202f\u2009'’"

# A spreadsheet runs a text that starts like a formula, and a reader takes "?" for missing and trims spaces.
# An apostrophe in front keeps such a text as it is.
_AT_RISK = r"'*(?:[=@\s]|[+-].|\?$|$)"
_TO_GUARD = re.compile(rf"(?![+-][0-9]+(?:\.[0-9]+)?\Z){_AT_RISK}", re.DOTALL)

_MONTHS = (
    "jan(?:uary|eiro)?|ene(?:ro)?", "feb(?:ruary|rero)?|fev(?:ereiro)?", "mar(?:ch|ço|zo)?", "apr(?:il)?|abr(?:il)?",
    "mayo?|maio?", "jun(?:e|ho|io)?", "jul(?:y|ho|io)?", "aug(?:ust)?|ago(?:sto)?",
    "sep(?:t|tember|tiembre)?|set(?:embro)?", "oct(?:ober|ubre)?|out(?:ubro)?", "nov(?:ember|embro|iembre)?",
    "dec(?:ember)?|dez(?:embro)?|dic(?:iembre)?",
)  # fmt: skip
_MONTH = "|".join(_MONTHS)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY_MONTH = rf"([0-9]{{1,2}})(?:st|nd|rd|th|\.| de)?[ /-]?({_MONTH})[.,]?(?: de)?[ /-]?([0-9]{{4}}|[0-9]{{2}})"
_MONTH_DAY = rf"({_MONTH})\.?[ /-]([0-9]{{1,2}})(?:st|nd|rd|th)?,?[ /-]([0-9]{{4}})"
_DIGITS = (
    r"[0-9]{4}[/.-][0-9]{1,2}[/.-][0-9]{1,2}|[0-9]{1,2}[/.-][0-9]{1,2}[/.-][0-9]{4}"
    r"|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|[0-9]{2}[.-][0-9]{2}[.-][0-9]{2}"
)
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r"\s?(?:(?P<half>[ap])\.?m\.?)? ?(?:z|utc|gmt|(?P<sign>[+-])(?P<ahead>[0-9]{2}):?(?P<more>[0-9]{2})?)?)?$"
)
PLAIN_TIME = r"^[12][0-9]{3}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-5][0-9]:[0-5][0-9]$"
DATE = rf"(?i)^{_WEEKDAY}(?:{_DIGITS}|{_DAY_MONTH}|{_MONTH_DAY}){_TIME}"


def number_pattern(decimal: str) -> str:
    """A number with this decimal mark, whose thousands may be grouped by the other mark or by spaces."""
    mark, other = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = (
        rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}{_SPACES}][0-9]{{3}})+|[1-9][0-9]?(?:{other}[0-9]{{2}})+{other}[0-9]{{3}}"
    )
    whole = whole if decimal == "." else whole.rpartition("|")[0]
    return rf"^[+-]?(?:(?:(?:{whole})(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][+-]?[0-9]+)?|[iI]nf(?:inity)?)$"


def parse_numbers(texts: pl.Series, decimal: str) -> Floats:
    """The value of each text, without its currency or percent sign; NaN where it is not a number."""
    values = np.full(len(texts), np.nan)
    hopeful = texts.str.contains(rf"^[(+−–-]*(?:{UNIT})?\s*[+-]?[.,]?\d[^/:]*$|^[+-]?[iI]nf").fill_null(False)
    if not hopeful.any():
        return values
    texts = texts.filter(hopeful)
    if texts.str.contains("[０-９]").any():
        texts = texts.str.normalize("NFKC")
    bare = (
        pl.first()
        .str.replace(r"^[−–]", "-")
        .str.replace(r"^([0-9.,]+)-$", "-$1")
        .str.replace(r"^\(([^-]*[0-9].*)\)$", "-$1")
        .str.replace(rf"^([+-]?)(?:{UNIT})\s*|\s*(?:{UNIT})$", "$1")
    )
    digits = pl.first().str.replace_all(f"[{'.,'.replace(decimal, '')}{_SPACES}]", "").str.replace(",", ".")
    value = pl.when(pl.first().str.contains(number_pattern(decimal))).then(digits.cast(pl.Float64, strict=False))
    values[hopeful.to_numpy()] = texts.to_frame().select(bare).select(value).to_series().to_numpy()
    return values


def parse_dates(texts: pl.Series, order: str) -> Floats:
    """Milliseconds since 1970, or NaN. `order` matters only where neither a name nor a first year settles it."""
    return dates_by_order(texts, [order])[order]


def dates_by_order(texts: pl.Series, orders: Iterable[str]) -> dict[str, Floats]:
    plain = parse_plain_times(texts)
    found = {order: plain.copy() for order in orders}
    others = np.flatnonzero(np.isnan(plain))
    for start in range(0, len(others), _DATES_AT_ONCE):
        indices = others[start : start + _DATES_AT_ONCE]
        parts = _date_parts(texts.gather(indices))
        for order, values in found.items():
            values[indices] = _moments(parts, order)
    return found


def parse_plain_times(texts: pl.Series) -> Floats:
    """The times that are spelled as programs write them, which polars reads far faster; NaN for any other text."""
    is_plain = texts.str.contains(PLAIN_TIME).fill_null(False)
    times = texts.filter(is_plain).str.replace("T", " ", literal=True)
    times = times.str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="ms", strict=False, cache=False)
    values = np.full(len(texts), np.nan)
    values[is_plain.to_numpy()] = times.dt.epoch("ms").to_numpy()
    return values


def _date_parts(texts: pl.Series) -> pl.DataFrame:
    """A date's three numbers as they stand, and those of its time. A month's name becomes a number between = signs."""
    frame = texts.to_frame().select(pl.when(pl.first().str.contains(DATE)).then(pl.first().str.to_lowercase()))
    if frame.to_series().str.contains("[a-z]{3}").any():
        text = pl.first().str.replace(f"^{_WEEKDAY}", "").str.replace(f"^{_MONTH_DAY}", "$2 $1 $3")
        frame = frame.select(text.str.replace(f"^{_DAY_MONTH}", "$1=$2=$3"))
        for number, spelled in enumerate(_MONTHS, 1):
            frame = frame.select(pl.first().str.replace(f"=(?:{spelled})=", f"={number}="))
    pattern = rf"^(?P<a>[0-9]+)(?P<mark>.)(?P<b>[0-9]+).(?P<c>[0-9]+){_TIME}"
    parts = frame.to_series().str.extract_groups(pattern).struct.unnest()
    amounts = pl.exclude("mark", "half", "sign").cast(pl.Float64).fill_null(0)
    return parts.with_columns(amounts, year_first=pl.col("a").str.len_bytes().eq_missing(4))


def _moments(parts: pl.DataFrame, order: str) -> Floats:
    a, b, c, hour, minute, second, ahead, more = (
        parts[name].to_numpy() for name in ("a", "b", "c", "hour", "minute", "second", "ahead", "more")
    )
    named, am, pm, behind = (
        parts[name].eq_missing(value).to_numpy()
        for name, value in (("mark", "="), ("half", "a"), ("half", "p"), ("sign", "-"))
    )
    year_first = parts["year_first"].to_numpy() | (~named & (order == "ymd"))
    month_first = ~year_first & ~named & (order == "mdy")
    year, month = np.where(year_first, a, c), np.where(month_first, a, b)
    day = np.where(year_first, c, np.where(month_first, b, a))
    year = year + np.select([year < 50, year < 100], [2000, 1900])
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = (
        each.astype("datetime64[D]").astype(np.int64) for each in (months, months + np.timedelta64(1, "M"))
    )
    fits = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first) & (hour < 24)
    hour = np.where(am | pm, hour % 12 + 12 * pm, hour)
    minutes = ((first + day - 1) * 24 + hour) * 60 + minute - np.where(behind, -1, 1) * (ahead * 60 + more)
    return np.where(fits, minutes * 60_000 + np.round(second * 1000), np.nan)


def guard_formula(text: str) -> str:
    return "'" + text if _TO_GUARD.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _TO_GUARD.match(text) else text


def first_twins(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two texts that differ only in case, in the width of their letters or by a final stop."""
    seen: dict[str, str] = {}
    for text in texts:
        if (twin := seen.setdefault(unicodedata.normalize("NFKC", text).casefold().rstrip("."), text)) != text:
            return twin, text
    return None
