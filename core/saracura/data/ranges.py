"""Lists of attributes as people type them: `first-3,5,last`, or by name: `age,height-weight,'a, b'`."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

# A quoted name is always a name, even if it holds a comma or looks like a number. A quote inside it is doubled.
_ITEM = re.compile(r"\s*(?:'((?:[^']|'')*)'\s*(?=,|\Z)|([^,]+))")
MAX_DASHES = 100
"""The maximum number of dashes in the name that begins a span."""


def parse_range(text: str, names: Iterable[str], of_labels: bool = False) -> list[int]:
    """The positions, from 0, that the text lists, in its order. `5-3` counts down."""
    positions_by_name = {name: i for i, name in enumerate(names)}
    found: list[int] = []
    for item in _ITEM.finditer(text):
        quoted, bare = item.groups()
        if quoted is not None:
            name = quoted.replace("''", "'")
            span = (positions_by_name[name], positions_by_name[name]) if name in positions_by_name else None
        elif name := bare.strip():
            span = _span(name, positions_by_name)
        else:
            continue
        if span is None:
            count = len(positions_by_name)
            raise SaracuraError(
                Message(
                    "There is no label '{name}' among the {count:,} label. Give names or numbers, as in "
                    "first-3,5,last.",
                    "There is no label '{name}' among the {count:,} labels. Give names or numbers, as in "
                    "first-3,5,last.",
                    count=count,
                    name=name,
                )
                if of_labels
                else Message(
                    "There is no attribute '{name}' among the {count:,} attribute. Give names or numbers, as in "
                    "first-3,5,last.",
                    "There is no attribute '{name}' among the {count:,} attributes. Give names or numbers, as "
                    "in first-3,5,last.",
                    count=count,
                    name=name,
                )
            )
        step = 1 if span[0] <= span[1] else -1
        found += range(span[0], span[1] + step, step)
    return found


def select_range(text: str, names: Iterable[str], invert: bool = False, of_labels: bool = False) -> list[int]:
    """The positions that the text lists or, inverted, all the others: rising, each once."""
    names = list(names)
    listed = set(parse_range(text, names, of_labels))
    return [i for i in range(len(names)) if (i in listed) != invert]


def parse_position(text: str, names: Iterable[str]) -> int:
    """The position of the one attribute that the text gives."""
    found = parse_range(text, names)
    if len(found) != 1:
        raise SaracuraError(Message("Give one attribute, by its name or its number, not '{text}'.", text=text))
    return found[0]


def write_range(positions: Iterable[int]) -> str:
    """Positions as numbers from 1, with runs shortened: `1-3,5`."""
    runs: list[list[int]] = []
    for position in positions:
        if runs and runs[-1][1] == position:
            runs[-1][1] += 1
        else:
            runs.append([position + 1, position + 1])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def write_names(names: Sequence[str]) -> str:
    """Names as a list that reads back as the same attributes, wherever they then stand."""
    plain = re.compile(r"(?!(first|last)\Z)[^\W\d]\w*", re.IGNORECASE)
    return ",".join(name if plain.fullmatch(name) else "'" + name.replace("'", "''") + "'" for name in names)


def write_briefly(positions: Sequence[int], names: Sequence[str]) -> str:
    """A few attributes by name, which is easier to read, and many by number."""
    return write_names([names[j] for j in positions]) if len(positions) <= 6 else write_range(positions)


def _span(item: str, positions_by_name: dict[str, int]) -> tuple[int, int] | None:
    # As with one number, positions come first: 2-3 is two attributes even if an age band has that name.
    ends = [_position(word.strip(), len(positions_by_name)) for word in item.split("-", 2)]
    if len(ends) <= 2 and ends[0] is not None and ends[-1] is not None:
        return ends[0], ends[-1]
    if item in positions_by_name:
        return positions_by_name[item], positions_by_name[item]
    for dash in islice(re.finditer("-", item), MAX_DASHES):
        first, last = (
            _find_name_or_position(item[: dash.start()].strip(), positions_by_name),
            _find_name_or_position(item[dash.end() :].strip(), positions_by_name),
        )
        if first is not None and last is not None:
            return first, last
    return None


def _find_name_or_position(word: str, positions_by_name: dict[str, int]) -> int | None:
    # As in Weka, a number is a position. Only one that cannot be, such as 2024, is tried as a name.
    position = _position(word, len(positions_by_name))
    return positions_by_name.get(word) if position is None else position


def _position(word: str, count: int) -> int | None:
    number = int(word) if word.isdecimal() and len(word) < 10 else {"first": 1, "last": count}.get(word.lower(), 0)
    return number - 1 if 1 <= number <= count else None
