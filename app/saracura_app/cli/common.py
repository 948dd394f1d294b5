"""What the commands share: the table that they read, their progress and their output."""

import argparse
import json
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np

import saracura
from saracura.compute.jobs import Job, Partial, Progress
from saracura.data import Dataset, Role
from saracura.data.ranges import parse_position
from saracura.formats import Reading, ReadOptions
from saracura.history import Document
from saracura.history.role_steps import SetPositive, set_role
from saracura.history.steps import SetClass
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura_app.cli import reading

R = TypeVar("R")

FILE_HELP = Message("a table, or the name of a sample such as iris")


class Loaded(NamedTuple):
    document: Document
    reading: Reading

    @property
    def choices(self) -> ReadOptions:
        """How the file was read."""
        return self.reading.options


class StoreOnce(argparse.Action):
    """An action for -s, where only one scheme can run. Left to argparse, the last would silently win."""

    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, flag: Any = None) -> None:
        if getattr(args, self.dest) is not self.default:
            parser.error(tr("give {flag} only once: this command runs one scheme", flag=flag))
        setattr(args, self.dest, value)


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags of every command that reads data. The command adds its own FILE."""
    parser.add_argument(
        "-f", "--filter", action="append", default=[], dest="filters", metavar="FILTER",
        help=tr('a filter to apply, such as "Remove -R 1"; may be repeated'),
    )  # fmt: skip
    parser.add_argument(
        "--class", dest="class_name", metavar="NAME|none", help=tr("the attribute to predict (default: the last)")
    )
    parser.add_argument(
        "--role", action="append", default=[], dest="roles", metavar="NAME=ROLE",
        help=tr("what an attribute is for, one of {roles}; may be repeated", roles=", ".join(Role)),
    )  # fmt: skip
    parser.add_argument("--positive", metavar="LABEL", help=tr("the event, of a class with two labels"))
    add_json_argument(parser)
    reading.add_arguments(parser)


def add_estimate_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags of the commands that hold rows out for testing."""
    parser.add_argument(
        "--group",
        type=lambda name: "" if name == "none" else name,
        metavar="ATTRIBUTE|none",
        help=tr("keep rows that share this value in one fold, and do not learn from it"),
    )
    parser.add_argument(
        "--as-shown", action="store_true", help=tr("evaluate as Weka does, even if that leaks or misleads")
    )


def add_new_rows_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that say whether new rows have been through a model's filters. Without them, the rows show it."""
    flag = parser.add_mutually_exclusive_group().add_argument
    flag("--raw", dest="filtered", action="store_false", default=None, help=tr("the new rows have yet to be filtered"))
    flag("--filtered", action="store_true", default=None, help=tr("the new rows have been through the filters already"))


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=tr("print one JSON object in place of the report"))


def load_document(path: str, args: argparse.Namespace) -> Loaded:
    """The file with its class and roles chosen and its filters applied."""
    filters = [saracura.Filter.parse(text) for text in args.filters]
    read = with_progress(Job(reading.load, path, args))
    roles = dict(map(_parse_role, args.roles))
    data, wanted = read.data, next((name for name, role in roles.items() if role == Role.CLASS), args.class_name)
    roles = {name: role for name, role in roles.items() if role != Role.CLASS}
    # Supervised filters need the class first, but a filter may also be what makes it.
    chosen = wanted is not None and (not filters or _is_there(data, wanted))
    document = _give_roles(Document(data.with_class(_class_name(data, wanted)) if chosen else data), roles)
    for each in filters:
        document = with_progress(Job(document.apply, each))
        if effect := document.effect(document.cursor - 1):
            reading.say(each.name, (effect,))
        document = _give_roles(document, roles)
    data = document.data
    for name in roles:
        data.index(name)  # raises, as no table had the attribute
    if wanted is not None and not chosen:
        document = document.apply(SetClass(_class_name(data, wanted)))
    elif wanted is None and data.class_index is None and data.attributes:
        # Only what is learned from may stand in for a class that was removed, or given another role.
        last = data.inputs[-1] if data.roles.assigned and data.inputs else -1
        document = document.apply(SetClass(data.attributes[last].name))
    if args.positive is not None:
        document = document.apply(SetPositive(document.data.class_attribute.name, args.positive))
    return Loaded(document, read)


def with_progress(job: Job[R]) -> R:
    """Run a job here, showing its progress if standard error is a terminal."""
    if not sys.stderr.isatty():
        return job.run()
    try:
        return job.run(_show_progress)
    finally:
        print("\r\x1b[K", end="", file=sys.stderr)


def show(args: argparse.Namespace, text: Callable[[], str], values: Callable[[], dict[str, Any]]) -> None:
    """Print the report or, with --json, the values."""
    print(json.dumps(_to_json_value(values()), allow_nan=False) if args.json else text().rstrip("\n"))


def _is_there(data: Dataset, wanted: str) -> bool:
    try:
        _class_name(data, wanted)
    except SaracuraError:
        return False
    return True


def _class_name(data: Dataset, wanted: str) -> str | None:
    if wanted not in data.positions:
        if wanted.lower() == "none":
            return None
        with suppress(SaracuraError):
            return data.attributes[parse_position(wanted, data.positions)].name
    return data.attributes[data.index(wanted)].name


def _parse_role(text: str) -> tuple[str, str]:
    name, sign, role = text.rpartition("=")
    if not sign:
        raise SaracuraError(Message("--role takes NAME=ROLE, such as patient=group, not '{text}'.", text=text))
    return name, role.strip().lower()


def _give_roles(document: Document, waiting: dict[str, str]) -> Document:
    """Give their roles to those attributes that the table has by now, and take them out of `waiting`."""
    for name in [name for name in waiting if name in document.data.positions]:
        document = document.apply(set_role(name, waiting.pop(name)))
    return document


def _show_progress(message: Progress | Partial) -> None:
    if isinstance(message, Progress):
        share = f" {message.done / message.total:.0%}" if message.total else ""
        # The cursor goes back to the start, so that whatever is printed next covers the line.
        print(f"\x1b[K{translate(message.text)}…{share}\r", end="", file=sys.stderr, flush=True)


def _to_json_value(value: Any) -> Any:
    """Convert a value for JSON, which has no NaN, and in which counts read better without a decimal point."""
    if isinstance(value, float):
        return None if not math.isfinite(value) else int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, dict):
        return {key: _to_json_value(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_to_json_value(each) for each in value]
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        cells, is_whole = value.astype(object), (value == np.rint(value)) & (abs(value) < 1e15)
        cells[is_whole], cells[~np.isfinite(value)] = value[is_whole].astype(np.int64), None
        return cells.tolist()
    return _to_json_value(value.tolist()) if hasattr(value, "tolist") else value
