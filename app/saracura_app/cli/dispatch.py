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

COMMANDS = {
    "info": "describe a table",
    "convert": "read a table, filter it and write it",
    "schemes": "list the schemes, or one scheme's options",
    "classify": "train a classifier and evaluate it",
    "predict": "label new rows with a saved model",
    "compare": "find out which classifier is better",
    "associate": "mine association rules",
    "cluster": "group similar rows",
    "outliers": "rank rows by how odd they are",
    "select": "rank or choose attributes",
    "images": "turn a folder of images into a table",
    "edit": "open the ARFF viewer",
    "boundary": "open the Boundary Visualizer, or write its picture",
}


def run(words: Sequence[str]) -> int:
    for name in ("stdout", "stderr"):
        # A stream that was closed, or that a windowed Python never had.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    named = bool(words) and words[0] in COMMANDS
    # Only the command that is asked for is imported.
    command = import_module(f"saracura_app.cli.{words[0] if named else 'explore'}")
    parser = argparse.ArgumentParser(f"saracura {words[0]}", description=command.__doc__) if named else _top_parser()
    command.add_arguments(parser)
    args, extra = parser.parse_known_args(words[named:])
    if not named and args.file and (close := _misspelt(args.file, bool(extra))):
        parser.error(f"there is no command or file '{args.file}'. Did you mean {close}?")
    if extra:
        has_scheme = {"-s", "--scheme", "-f", "--filter"} & set(words)
        hint = '. A scheme and its options go in quotes together: -s "J48 -C 0.1"' if has_scheme else ""
        parser.error(f"unrecognized arguments: {' '.join(extra)}{hint}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command.run(args)
        sys.stdout.flush()
    except SaracuraError as error:
        cure = f'\n{error.fix.label} with: -f "{error.fix.filter}"' if error.fix else ""
        cure += "\nAdd --raw or --filtered." * isinstance(error, AmbiguousRows)
        print(f"saracura: {error}{cure}", file=sys.stderr)
        return 1
    except MemoryError:
        print("saracura: There is not enough memory for this.", file=sys.stderr)
        return 1
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT):
            raise
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A broken pipe only means that the reader, such as `head`, has seen enough.
        if error.errno != errno.EPIPE:
            print(f"saracura: The output cannot be written: {error.strerror}.", file=sys.stderr)
            return 1
    return 0


def _misspelt(word: str, is_followed: bool) -> str:
    """The command that was meant, if this is no file."""
    from difflib import get_close_matches

    close = get_close_matches(word, COMMANDS, 1, 0.6 if is_followed else 0.8)
    return "" if os.path.exists(word) or "." in word else "".join(close)


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "saracura",
        usage="saracura [FILE]\n       saracura COMMAND ...",
        description="A data-mining explorer that gives Weka's numbers. With no command, it opens its window.",
        epilog="commands (each has its own --help):\n" + "\n".join(f"  {c:<11}{text}" for c, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Saracura {saracura.__version__}")
    return parser
