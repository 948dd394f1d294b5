"""Open the Explorer."""

import argparse

from saracura.runtime.messages import tr
from saracura_app.shell.application import launch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help=tr("a table, a project, or the name of a sample such as iris")
    )


def run(args: argparse.Namespace) -> None:
    with launch():
        from saracura_app.explorer.window import open_explorer

        explorer = open_explorer()
        if args.file:
            explorer.session.open(args.file)
