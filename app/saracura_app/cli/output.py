"""The files that commands write: checking them before the work, and again just before they are replaced."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from saracura.formats.overwriting import KnownFile, check_overwrite, is_same_file
from saracura.formats.saving import replacing
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr

FLAG = "--overwrite"


class _Rehearsed(Exception):
    """Ends a save before it has replaced anything."""


def add_overwrite_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        FLAG,
        action="store_true",
        help=tr("replace a file even if its other sheets, titles, formulas or comments are lost"),
    )


class Output:
    """Refuses, when it is made, a file that cannot be written, that is an input, or that holds more than a table."""

    def __init__(self, path: Path | str | None, args: argparse.Namespace, *inputs: str | None) -> None:
        self._path, self._overwrite = path, args.overwrite
        if path is None:
            return
        for each in filter(None, inputs):
            if os.path.exists(os.path.expanduser(each)) and is_same_file(path, each):
                raise SaracuraError(
                    Message(
                        "That would replace {name}, which this command reads. Give the output another name.", name=each
                    )
                )
        check_writable(path)
        self._checked = KnownFile.of(path)
        check_replaceable(path, args.overwrite)

    def check_unchanged(self) -> None:
        """Refuse a file that was changed or made while the command worked."""
        if self._path is not None:
            check_replaceable(self._path, self._overwrite, self._checked)


def check_writable(path: Path | str) -> None:
    with suppress(_Rehearsed), replacing(path):
        raise _Rehearsed


def check_replaceable(path: Path | str, overwrite: bool, *known: KnownFile) -> None:
    if not overwrite:
        check_overwrite(path, known, FLAG)
