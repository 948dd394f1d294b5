"""The flags that say how a file is read, for every command that reads one."""

import argparse
import sys
from dataclasses import fields
from typing import Any

from saracura import formats
from saracura.data import Dataset, Kind
from saracura.formats.options import DATE_ORDERS, SEPARATORS
from saracura.runtime.messages import tr, translate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument_group("reading", tr("Each is worked out from the file unless you give it.")).add_argument
    flag("--sheet", metavar="NAME", help=tr("the sheet of a workbook, by name or number"))
    flag("--header-row", type=int, metavar="N", help=tr("the row that holds the names; 0 if there is none"))
    flag("--footer-rows", type=int, metavar="N", help=tr("how many rows at the end to leave out"))
    flag("--baskets", action=argparse.BooleanOptionalAction, help=tr("each line lists the items of one basket"))
    flag("--separator", metavar="MARK", help=tr("one character, or {separators}", separators=", ".join(SEPARATORS)))
    flag("--decimal", metavar="point|comma", help=tr("the decimal mark; the other one groups thousands"))
    flag("--encoding", metavar="NAME", help=tr("such as utf-8 or cp1252"))
    flag("--date-order", choices=DATE_ORDERS, help=tr("the order of day, month and year"))
    flag(
        "--missing", action="append", default=[], metavar="TEXT", help=tr("a text that means missing; may be repeated")
    )
    flag(
        "--type", action="append", default=[], dest="types", type=_column_type, metavar="COLUMN=TYPE",
        help=tr("read a column as {kinds}; may be repeated", kinds=', '.join(Kind)),
    )  # fmt: skip


def load(path: str, args: argparse.Namespace, **settled: Any) -> formats.Reading:
    """Read a file as the flags say or, where they are silent, as `settled`. Tell on standard error what was chosen."""
    flags = {each.name: getattr(args, each.name, None) for each in fields(formats.ReadOptions)}
    flags["types"] = dict(args.types)
    given: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    reading = formats.load(path, formats.ReadOptions(**settled | given))
    say(path, reading.notes)
    if reading.notes and reading.options.header_row is not None:
        say(path, (tr("To read it another way, see the reading flags under --help."),))
    return reading


def load_like(path: str, args: argparse.Namespace, training: Dataset, choices: formats.ReadOptions) -> Dataset:
    """A file that goes with the training file, and is read as that was wherever it is ambiguous."""
    return load(path, args, like=training.header, decimal=choices.decimal, date_order=choices.date_order).data


def say(path: str, notes: tuple[str, ...]) -> None:
    for note in notes:
        print(f"{path}: {translate(note)}", file=sys.stderr)


def _column_type(text: str) -> tuple[str, str]:
    name, equals, kind = text.rpartition("=")
    if not equals or kind not in list(Kind):
        raise argparse.ArgumentTypeError(tr("write COLUMN=TYPE, where TYPE is one of {kinds}", kinds=", ".join(Kind)))
    return name, kind
