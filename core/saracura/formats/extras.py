"""Finding what a file holds besides one plain table: titles, totals, notes, comments, other sheets."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from saracura import formats
from saracura.formats.arff.syntax import tokenize
from saracura.formats.overwriting import Extent, real_path
from saracura.formats.text import Text, decode_text, open_text
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.phrases import quote_briefly

UNREADABLE = Message("its contents, which cannot be read as a table")
# Reports are saved as .txt too, so that suffix says nothing.
_TABLE_SUFFIXES = tuple({each for group in formats.READ_SUFFIXES.values() for each in group} - {".txt"})
_QUOTED = rb'"(?:[^"]++|"")*+"'
_WRITTEN_CELL = rb"(?:[-+\d][-+\d.eE: ]*+|" + _QUOTED + rb"|\?|-?[iI]nf(?:inity)?)"
_WRITTEN_ARFF_HEADER = re.compile(rb"(?:%(?: .*)?\n)*+@relation .*\n\n@attribute ")


def find_extras(path: str | Path, extent: Extent | None = None) -> list[str]:
    """A phrase for each thing in a file that is not in its table. `extent` says what was read, if the file was."""
    target = real_path(path)
    is_table = extent is not None or any(str(each).lower().endswith(_TABLE_SUFFIXES) for each in (path, target))
    try:
        with target.open("rb") as file:
            start = file.read(43)
        if start.startswith(b"PK") and start.endswith(b"saracura.json"):
            if target.suffix.lower() == ".saracura":
                return [Message("the project in it, with its steps and results")]
            return [Message("the model or project in it")] if is_table else []
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _in_workbook(target, extent)
        if not is_table:
            return []
        if start.startswith(b"PAR1\x15"):
            formats.load(target, head=True)
            return []
        with open_text(target, extent.options.encoding if extent else None) as text:
            if formats.ARFF_START.match(text.head(2**18)):
                return _find_comments(text, is_read=extent is not None)
            if extent is None and _is_written_by_us(text):
                return []
            extent = extent or _read_extent(target)
            return _find_rows_and_columns(_split(text, extent.options.separator), extent)
    except (SaracuraError, OSError, EOFError, zlib.error):
        return [UNREADABLE]


def _read_extent(path: Path) -> Extent:
    reading = formats.load(path)
    return Extent.of(reading.data, reading.options)


def _in_workbook(path: Path, extent: Extent | None) -> list[str]:
    from saracura.formats.workbook.extras import read_rows, survey_workbook

    survey = survey_workbook(path)
    if extent is None and len(survey.sheets) > 1:
        return [survey.describe_sheets(), *survey.features]
    if extent is None and survey.is_written_by_us:
        return survey.features
    extent = extent or _read_extent(path)
    sheet = extent.options.sheet or survey.sheets[0]
    others = [survey.describe_sheets(besides=sheet)] if len(survey.sheets) > 1 else []
    return [*others, *_find_rows_and_columns(read_rows(path, sheet), extent), *survey.features]


def _find_rows_and_columns(rows: Iterable[Sequence[str]], extent: Extent) -> list[str]:
    """Compare the filled rows and columns of a text or a sheet with those that were read."""
    if extent.options.baskets:
        return []
    header_row = extent.options.header_row or 0
    expected = extent.rows + bool(header_row)
    titles: list[str] = []
    columns: set[int] = set()
    count = 0
    for number, row in enumerate(rows, 1):
        if not any(map(str.strip, row)):
            continue
        if number < header_row:
            titles.append(next(filter(None, map(str.strip, row))))
            continue
        count += 1
        if count <= expected and len(row) > extent.columns:
            columns.update(j for j, cell in enumerate(row) if cell.strip())
    # Excel's line that declares the separator says nothing of the table.
    titles = [title for title in titles if not re.fullmatch("sep=.?", title, re.IGNORECASE)]
    found: list[str] = (
        [
            Message(
                "{count:,} row above the table ({example})",
                "{count:,} rows above the table ({example})",
                count=len(titles),
                example=quote_briefly(titles[0]),
            )
        ]
        if titles
        else []
    )
    if count > expected:
        found.append(
            Message(
                "{count:,} row of totals, notes or headings outside the table",
                "{count:,} rows of totals, notes or headings outside the table",
                count=count - expected,
            )
        )
    if len(columns) > extent.columns:
        found.append(
            Message(
                "{count:,} column of notes beside the table",
                "{count:,} columns of notes beside the table",
                count=len(columns) - extent.columns,
            )
        )
    return found


def _split(text: Text, separator: str | None) -> Iterator[Sequence[str]]:
    """The rows of a text, split as its reader splits them."""
    from saracura.formats.delimited import splitting

    start = text.head(2**18)
    text.rewind()
    if separator == "," and splitting.has_wekas_quotes(start):
        text = Text.of(splitting.with_double_quotes(decode_text(text.stream.read())))
    quoting, unfinished = splitting.find_quoting(start, separator or splitting.ONE_COLUMN), ""
    for block in text.blocks(scale=0.1):
        part = splitting.split(unfinished + decode_text(block), quoting, is_last=False)
        unfinished = part.rest
        yield from part.rows
    yield from splitting.split(unfinished, quoting).rows


def _is_written_by_us(text: Text) -> bool:
    """Whether a text is as Saracura writes CSV and TSV: names and texts in quotes, and rows of one length."""
    text.rewind()
    names = text.stream.readline()
    separator = next((s for s in (b",", b"\t") if re.fullmatch(b"%s(?:%s%s)*+\n" % (_QUOTED, s, _QUOTED), names)), b"")
    if not separator:
        return False
    width = len(re.findall(_QUOTED, names))
    rows = re.compile(b"(?:%s(?:%s%s){%d}\n)*+" % (_WRITTEN_CELL, separator, _WRITTEN_CELL, width - 1))
    block = b""
    for more in text.blocks(scale=0.1):
        block += more
        # An odd number of quotes means that a text with a line break goes on in the next block.
        if block.count(b'"') % 2 == 0:
            if not rows.fullmatch(block):
                return False
            block = b""
    return not block


def _find_comments(text: Text, is_read: bool) -> list[str]:
    """The comments of an ARFF file. Those above @relation are read with the table, and Saracura writes them too."""
    is_top_kept = is_read or bool(_WRITTEN_ARFF_HEADER.match(text.head(2**18).encode()))
    text.rewind()
    comments = []
    for line in iter(text.stream.readline, b""):
        if line.strip() and not line.lstrip().startswith(b"%"):
            comments += _comments_in(line)
            break
        comments += [] if is_top_kept else _comments_in(line)
    for block in text.blocks():
        comments += _comments_in(block)
    return (
        [
            Message(
                "{count:,} comment ({example})",
                "{count:,} comments ({example})",
                count=len(comments),
                example=quote_briefly(comments[0]),
            )
        ]
        if comments
        else []
    )


def _comments_in(block: bytes) -> list[str]:
    found = []
    for line in block.decode(errors="replace").split("\n") if b"%" in block else ():
        if "%" in line:
            quoted = "".join(tokenize(line)).count("%")
            found += [
                comment for rest in line.split("%", quoted + 1)[quoted + 1 :] if (comment := rest.strip("% \t\r"))
            ]
    return found
