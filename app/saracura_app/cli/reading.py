"""The flags that say how a file is read, for every command that reads one."""

import argparse
import sys
from dataclasses import fields
from typing import Any

from saracura import formats
from saracura.data import Dataset, Kind
from saracura.formats.options import DATE_ORDERS, SEPARATORS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument_group("reading", "Each is worked out from the file unless you give it.").add_argument
    flag("--sheet", metavar="NAME", help="the sheet of a workbook, by name or number")
    flag("--header-row", type=int, metavar="N", help="the row that holds the names; 0 if there is none")
    flag("--footer-rows", type=int, metavar="N", help="how many rows at the end to leave out")
    flag("--baskets", action=argparse.BooleanOptionalAction, help="each line lists the items of one basket")
    flag("--separator", metavar="MARK", help=f"one character, or {', '.join(SEPARATORS)}")
    flag("--decimal", metavar="point|comma", help="the decimal mark; the other one groups thousands")
    flag("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    flag("--date-order", choices=DATE_ORDERS, help="the order of day, month and year")
    flag("--missing", action="append", default=[], metavar="TEXT", help="a text that means missing; may be repeated")
    flag(
        "--type", action="append", default=[], dest="types", type=_column_type, metavar="COLUMN=TYPE",
        help=f"read a column as {', '.join(Kind)}; may be repeated",
    )  # fmt: skip


def load_reading(path: str, args: argparse.Namespace, like: Dataset | None = None) -> formats.Reading:
    """Read a file as the flags say, and tell on standard error what was chosen."""
    given: dict[str, Any] = {each.name: getattr(args, each.name, None) for each in fields(formats.ReadOptions)}
    given |= {"types": dict(args.types), "like": None if like is None else like.header}
    if like is not None and (earlier := getattr(args, "chosen", None)):
        given |= {"decimal": args.decimal or earlier.decimal, "date_order": args.date_order or earlier.date_order}
    reading = formats.load(path, formats.ReadOptions(**given))
    if like is None:
        # A file that goes with this one is read the same way wherever it is ambiguous.
        args.chosen = reading.options
    say(path, reading.notes)
    if reading.notes and reading.options.header_row is not None:
        say(path, ("To read it another way, see the reading flags under --help.",))
    return reading


def load_file(path: str, args: argparse.Namespace, like: Dataset | None = None) -> Dataset:
    return load_reading(path, args, like).data


def say(path: str, notes: tuple[str, ...]) -> None:
    for note in notes:
        print(f"{path}: {note}", file=sys.stderr)


def _column_type(text: str) -> tuple[str, str]:
    name, equals, kind = text.rpartition("=")
    if not equals or kind not in list(Kind):
        raise argparse.ArgumentTypeError(f"write COLUMN=TYPE, where TYPE is one of {', '.join(Kind)}")
    return name, kind
