"""From the words on the command line to one command, and from its errors to an exit code."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import saracura
from saracura.runtime.errors import SaracuraError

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
    named = bool(words) and words[0] in COMMANDS
    # Only the command that is asked for is imported.
    command = import_module(f"saracura_app.cli.{words[0] if named else 'explore'}")
    parser = argparse.ArgumentParser(f"saracura {words[0]}", description=command.__doc__) if named else _top_parser()
    command.add_arguments(parser)
    args = parser.parse_args(words[named:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command.run(args)
        sys.stdout.flush()
    except SaracuraError as error:
        cure = f'\n{error.fix.label} with: -f "{error.fix.filter}"' if error.fix else ""
        print(f"saracura: {error}{cure}", file=sys.stderr)
        return 1
    except MemoryError:
        print("saracura: There is not enough memory for this.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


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
