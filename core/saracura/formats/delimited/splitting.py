"""Splitting text into rows of cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from saracura.formats import limits
from saracura.formats.arff.syntax import unquote
from saracura.formats.delimited.quoting import Quoting
from saracura.formats.inference import spellings
from saracura.formats.inference.layout import is_value
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message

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
    """The text from the first row whose quote is still open."""
    strays: list[int]
    """The lines on which a cell starts with a quote that is text."""


def find_quoting(start: str, separator: str) -> Quoting:
    return Quoting(io.StringIO(start).readlines(), separator)


def split(text: str, quoting: Quoting, first_line: int = 1, is_last: bool = True) -> Split:
    """The rows of a text. Unless it `is_last`, a quote that is open at its end may be closed in the next."""
    return _split_lines(io.StringIO(text.rstrip("\x1a")).readlines(), quoting, first_line, is_last)


def split_leniently(lines: list[str], quoting: Quoting) -> list[list[str]]:
    """The rows of lines that may be of any length, where every quote that is never closed is text."""
    return _split_lines(lines, quoting, is_lenient=True).rows


def _split_lines(
    lines: list[str], quoting: Quoting, first_line: int = 1, is_last: bool = True, is_lenient: bool = False
) -> Split:
    rows: list[list[str]] = []
    starts: list[int] = []
    strays: list[int] = []
    done, has_tabs = 0, quoting.separator == "\t"
    while done < len(lines):
        start = done
        # An open quote swallows the extra empty line.
        ahead = chain(map(lines.__getitem__, range(start, len(lines))), ["\n"])
        reader = csv.reader(ahead, delimiter=quoting.separator, skipinitialspace=quoting.skips_spaces, strict=True)
        try:
            for row in reader:
                end = start + reader.line_num
                if end > len(lines) or (end > done + 1 and quoting.hides_rows(lines[done:end], row)):
                    break
                if has_tabs and '"' in lines[done] and end == done + 1 and quoting.hides_cells(lines[done], row):
                    row = lines[done].rstrip("\r\n").split("\t")
                    strays.append(first_line + done)
                rows.append(row)
                starts.append(first_line + done)
                done = end
        except csv.Error as error:
            end = start + reader.line_num
            if "expected after" not in str(error) and end <= len(lines):
                raise SaracuraError(
                    Message("Line {line} has a stray line break or an overlong value.", line=first_line + done)
                ) from error
            if end > len(lines) and not is_last:
                if len(lines) - done < _SAMPLE_LINES or not quoting.hides_rows(lines[done:], None):
                    break
            elif end > done + 1 and not is_lenient and not quoting.are_rows(lines[done:end]):
                if end > len(lines):
                    break
                raise SaracuraError(
                    Message("On line {line}, a quote is opened and never closed.", line=first_line + done)
                ) from None
        # The last of several lines is read again, since its quote may open a value.
        for line in lines[done : max(end - 1, done + 1)]:
            row, has_stray = quoting.split_row(line)
            rows.append(row)
            starts.append(first_line + done)
            strays += [first_line + done] * has_stray
            done += 1
    return Split(rows, starts, first_line + done, "".join(lines[done:]), strays)


def has_wekas_quotes(start: str) -> bool:
    """Whether every quote is a single one around a whole value, as in the CSV that Weka saves."""
    rest, quoted = _WEKA_QUOTED.subn("", start)
    return quoted > 0 and not re.search("['\"]", rest)


def with_double_quotes(text: str) -> str:
    return _WEKA_QUOTED.sub(lambda word: '"' + unquote(word[0]).replace('"', '""') + '"', text)


def clipboard_cells(text: str) -> list[list[str]]:
    """The cells of a block that was copied from a spreadsheet, as they stand."""
    lines = io.StringIO(text, newline="").readlines()
    return [row or [""] for row in split_leniently(lines, Quoting(lines, "\t", skips_spaces=False))]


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
    if not any(mark in line for line in lines):
        return None
    try:
        found = _split_lines(lines, Quoting(lines, mark), is_lenient=True)
    except SaracuraError:
        return None
    widths = Counter(map(len, found.rows))
    # Titles and remarks have no separator, and in a short file they may outnumber the rows.
    alone = widths.pop(1, 0)
    count = max(widths.values(), default=0)
    is_rare = widths.total() < alone and (count < 3 or alone > 12 or mark not in lines[-1])
    # Between two values in quotes, a mark can only be the separator.
    if not count or (is_rare and sum(f'"{mark}"' in line for line in lines) < 3):
        return None
    # Under the wrong mark, quoted values seem to end in the middle of a cell, right before the true separator.
    others = re.escape("\t;|,".replace(mark, ""))
    is_misquoted = re.compile(rf'(?:^|{re.escape(mark)}) *"(?:[^"]|"")*+"[{others}](?! )').search
    is_well_quoted = 2 * len(found.strays) <= len(lines) or mark == "\t"
    is_well_quoted &= not any(is_misquoted(lines[line - 1]) for line in found.strays)
    return is_well_quoted, count / (widths.total() + alone)


def _are_numbers(lines: list[str]) -> bool:
    """Whether each line is one number, whose comma is then no separator."""
    number = re.compile(f"{spellings.number_pattern(',')}|{spellings.number_pattern('.')}")
    return all(number.match(text) or text.lower() in ("?", *spellings.NO_NUMBER) for text in map(str.strip, lines))
