"""Java's calendar, as in the United States: Julian until October 1582, with weeks that start on Sunday.

A day is a count from 1 January 1970. Its fields go by their letters in a date pattern.
"""

from collections.abc import Mapping

_FIRST_GREGORIAN_DAY = -141_427
_SUNDAY = 7


def count_days(year: int, month: int, day: int) -> int:
    # With years that start in March, a leap day comes last.
    year, month = year - (month < 3), (month - 3) % 12
    julian = 365 * year + year // 4 + (153 * month + 2) // 5 + day - 719_471
    gregorian = julian - year // 100 + year // 400 + 2
    return gregorian if gregorian >= _FIRST_GREGORIAN_DAY else julian


def split_day(days: int) -> tuple[int, int, int]:
    """The year, the month and the day of the month. The year 0 is 1 BC."""
    if days >= _FIRST_GREGORIAN_DAY:
        centuries, rest = divmod(4 * (days + 719_468) + 3, 146_097)
        rest //= 4
    else:
        centuries, rest = 0, days + 719_470
    years, rest = divmod(4 * rest + 3, 1461)
    month, rest = divmod(5 * (rest // 4) + 2, 153)
    return 100 * centuries + years + (month > 9), (month + 2) % 12 + 1, rest // 5 + 1


def describe_day(days: int) -> dict[str, int]:
    """Every field of a day. The era `G` is 0 before Christ, and the weekday `u` is 1 on Monday."""
    year, month, day = split_day(days)
    saturday = _find_sunday(days) + 6
    week_year = year + (saturday >= count_days(year + 1, 1, 1))
    return {
        "G": int(year > 0),
        "y": year if year > 0 else 1 - year,
        "Y": week_year,
        "M": month,
        "d": day,
        "D": days - count_days(year, 1, 1) + 1,
        "u": (days + 3) % 7 + 1,
        "w": (saturday - count_days(week_year, 1, 1)) // 7 + 1,
        "W": (saturday - count_days(year, month, 1)) // 7 + 1,
        "F": (day - 1) // 7 + 1,
    }


def find_day(fields: Mapping[str, int]) -> int:
    """The day with these fields, where those not given are as on 1 January 1970. Raises ValueError if there is none."""
    year = fields.get("y", 1970) if fields.get("G", 1) else 1 - fields.get("y", 1970)
    first, weekday = count_days(year, fields.get("M", 1), 1), fields.get("u", _SUNDAY) % 7
    if "d" in fields:
        days = count_days(year, fields.get("M", 1), fields["d"])
    elif "D" in fields:
        days = count_days(year, 1, 1) + fields["D"] - 1
    elif "w" in fields or "Y" in fields:
        days = _find_sunday(count_days(fields.get("Y", year), 1, 1)) + 7 * (fields.get("w", 1) - 1) + weekday
    elif "W" in fields:
        days = _find_sunday(first) + 7 * (fields["W"] - 1) + weekday
    elif "F" in fields or "u" in fields:
        days = first + (_find_sunday(first) + weekday - first) % 7 + 7 * (fields.get("F", 1) - 1)
    else:
        days = first
    if any(fields.get(letter, value) != value for letter, value in describe_day(days).items()):
        raise ValueError(fields)
    return days


def _find_sunday(days: int) -> int:
    """The first day of this day's week."""
    return days - (days + 4) % 7
