"""From the words on the command line to one command, and from its errors to an exit code."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import saracura
from saracura.runtime.errors import AmbiguousRows, SaracuraError
from saracura.runtime.messages import Message, declared, join_messages, tr, translate

COMMANDS = {
    "info": Message("describe a table"),
    "convert": Message("read a table, filter it and write it"),
    "schemes": Message("list the schemes, or one scheme's options"),
    "classify": Message("train a classifier and evaluate it"),
    "predict": Message("label new rows with a saved model"),
    "compare": Message("find out which classifier is better"),
    "associate": Message("mine association rules"),
    "cluster": Message("group similar rows"),
    "outliers": Message("rank rows by how odd they are"),
    "select": Message("rank or choose attributes"),
    "images": Message("turn a folder of images into a table"),
    "edit": Message("open the ARFF viewer"),
    "boundary": Message("open the Boundary Visualizer, or write its picture"),
}


def run(words: Sequence[str]) -> int:
    for name in ("stdout", "stderr"):
        # A stream that was closed, or that a windowed Python never had.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    named = bool(words) and words[0] in COMMANDS
    # Only the command that is asked for is imported.
    command = import_module(f"saracura_app.cli.{words[0] if named else 'explore'}")
    parser = (
        argparse.ArgumentParser(f"saracura {words[0]}", description=translate(declared(command.__doc__ or "")))
        if named
        else _top_parser()
    )
    command.add_arguments(parser)
    args, extra = parser.parse_known_args(words[named:])
    if not named and args.file and (close := _misspelt(args.file, bool(extra))):
        parser.error(tr("there is no command or file '{file}'. Did you mean {command}?", file=args.file, command=close))
    if extra:
        has_scheme = {"-s", "--scheme", "-f", "--filter"} & set(words)
        hint = tr('A scheme and its options go in quotes together: -s "J48 -C 0.1"') if has_scheme else ""
        parser.error(
            translate(join_messages([tr("unrecognized arguments: {words}", words=" ".join(extra)), hint], ". "))
        )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command.run(args)
        sys.stdout.flush()
    except SaracuraError as error:
        _complain(error.message)
        if error.fix:
            print(tr('{cure} with: -f "{filter}"', cure=error.fix.label, filter=error.fix.filter), file=sys.stderr)
        if isinstance(error, AmbiguousRows):
            print(tr("Add --raw or --filtered."), file=sys.stderr)
        return 1
    except MemoryError:
        _complain(tr("There is not enough memory for this."))
        return 1
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT):
            raise
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A broken pipe only means that the reader, such as `head`, has seen enough.
        if error.errno != errno.EPIPE:
            _complain(tr("The output cannot be written: {cause}.", cause=error.strerror))
            return 1
    return 0


def _complain(text: str) -> None:
    print(f"saracura: {translate(text)}", file=sys.stderr)


def _misspelt(word: str, is_followed: bool) -> str:
    """The command that was meant, if this is no file."""
    from difflib import get_close_matches

    close = get_close_matches(word, COMMANDS, 1, 0.6 if is_followed else 0.8)
    return "" if os.path.exists(word) or "." in word else "".join(close)


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "saracura",
        usage="saracura [FILE]\n       saracura COMMAND ...",
        description=tr("A data-mining explorer that gives Weka's numbers. With no command, it opens its window."),
        epilog="\n".join(
            [
                tr("commands (each has its own --help):"),
                *(f"  {c:<11}{translate(text)}" for c, text in COMMANDS.items()),
            ]
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Saracura {saracura.__version__}")
    return parser
