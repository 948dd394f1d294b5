"""Splitting text into rows of cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from saracura.formats import limits, spellings
from saracura.formats.arff_syntax import unquoted
from saracura.formats.layout import is_value
from saracura.runtime.errors import SaracuraError

ONE_COLUMN = "\x1f"
"""The separator of a text that has none."""
_SAMPLE_LINES = 100
_SPACED_WORD = re.compile(r'(?:"[^"]*")+|[^ ]+')
_WEKA_QUOTED = re.compile(r"""(?<![^,\n])'(?:[^'"\\\n]|\\.)*+'(?![^,\r\n])""")

csv.field_size_limit(2 * limits.MAX_LINE_BYTES)


@dataclass(frozen=True)
class Split:
    rows: list[list[str]]
    lines: list[int]
    """The line on which each row starts."""
    end: int
    """The line after the last row."""
    rest: str
    """The text of a last row whose quote is still open."""


def split(text: str, separator: str, first_line: int = 1) -> Split:
    lines = io.StringIO(text.rstrip("\x1a")).readlines()
    # An open quote swallows the extra empty line.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    rows, starts, done = [], [], 0
    try:
        for row in reader:
            if reader.line_num > len(lines):
                break
            if reader.line_num > done + 1 and not _is_well_quoted(lines[done : reader.line_num], separator):
                raise SaracuraError(f"On line {first_line + done}, a quote is opened and never closed.")
            rows.append(row)
            starts.append(first_line + done)
            done = reader.line_num
    except csv.Error as error:
        raise SaracuraError(f"Line {first_line + done} has a stray line break or an overlong value.") from error
    return Split(rows, starts, first_line + done, "".join(lines[done:]))


def has_wekas_quotes(start: str) -> bool:
    """Whether every quote is a single one around a whole value, as in the CSV that Weka saves."""
    rest, quoted = _WEKA_QUOTED.subn("", start)
    return quoted > 0 and not re.search("['\"]", rest)


def with_double_quotes(text: str) -> str:
    return _WEKA_QUOTED.sub(lambda word: '"' + unquoted(word[0]).replace('"', '""') + '"', text)


def clipboard_cells(text: str) -> list[list[str]]:
    """The cells of a block that was copied from a spreadsheet, as they stand."""
    return [row or [""] for row in csv.reader(io.StringIO(text, newline=""), delimiter="\t")]


def find_separator(start: str) -> str:
    """The mark that splits the most lines alike. Commas come last, since text and numbers have their own."""
    lines = [line for line in io.StringIO(start).readlines()[:_SAMPLE_LINES] if line.strip()]
    if lines[1:] and not re.search("[,;\t|]", lines[0]) and _are_numbers(lines[1:]):
        return ONE_COLUMN
    scores = {mark: score for mark in "\t;|," if (score := _score(lines, mark))}
    if scores:
        return max(scores, key=lambda mark: scores[mark])
    return " " if _are_spaced([line.strip() for line in lines]) else ONE_COLUMN


def _are_spaced(lines: list[str]) -> bool:
    """Whether spaces separate values, and not just the words of one column."""
    if not lines[1:] or _score(lines[1:], " ") != (True, 1):
        return False
    names, values = (len(_SPACED_WORD.findall(line)) for line in lines[:2])
    is_quoted = bool(re.fullmatch(r'"[^"]*"(?: +"[^"]*")+', lines[0]))
    numbers = 0 if is_value(lines[-1]) else min(sum(map(is_value, line.split())) for line in lines[1:])
    # R writes one name fewer than there are columns.
    return (names == values and (is_quoted or numbers > 0)) or (1 < names == values - 1 and (is_quoted or numbers > 1))


def _score(lines: list[str], mark: str) -> tuple[bool, float] | None:
    try:
        widths = Counter(map(len, csv.reader(lines, delimiter=mark, skipinitialspace=True)))
    except csv.Error:
        return None
    # Titles and remarks have no separator, and in a short file they may outnumber the rows.
    alone = widths.pop(1, 0)
    count = max(widths.values(), default=0)
    if not count or (widths.total() < alone and (count < 3 or alone > 12 or mark not in lines[-1])):
        return None
    return _is_well_quoted(lines, mark), count / (widths.total() + alone)


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        return "end of data" in str(error)
    return True


def _are_numbers(lines: list[str]) -> bool:
    """Whether each line is one number, whose comma is then no separator."""
    number = re.compile(f"{spellings.number_pattern(',')}|{spellings.number_pattern('.')}")
    return all(number.match(text) or text.lower() in ("?", *spellings.NO_NUMBER) for text in map(str.strip, lines))
