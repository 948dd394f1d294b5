"""List the schemes, or describe one with its options."""

import argparse

from saracura.reports.schemes import catalogue, details, values_of
from saracura.runtime.messages import tr
from saracura.schemes import Scheme
from saracura_app.cli.common import add_json_argument, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help=tr("a scheme, such as J48"))
    add_json_argument(parser)


def run(args: argparse.Namespace) -> None:
    # A whole option string may be pasted.
    if words := (args.name or "").split():
        scheme = Scheme.named(words[0])
        show(args, lambda: details(scheme), lambda: values_of(scheme))
    else:
        schemes = Scheme.available()
        show(args, lambda: catalogue(schemes), lambda: {"schemes": [values_of(scheme) for scheme in schemes]})
