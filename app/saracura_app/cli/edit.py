"""Open the ARFF viewer."""

import argparse

from saracura.runtime.messages import tr
from saracura_app.shell.application import launch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help=tr("tables, or names of samples; each gets a tab"))


def run(args: argparse.Namespace) -> None:
    with launch():
        from saracura_app.viewer.window import open_viewer

        open_viewer(args.files)
