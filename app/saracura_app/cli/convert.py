"""Read a table, apply any filters, and write it in the format that the new name's suffix asks for."""

import argparse

from saracura import formats
from saracura.runtime.jobs import Job
from saracura.runtime.numbers import counted
from saracura_app.cli import common, reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suffixes = ", ".join(each[0] for each in formats.WRITE_SUFFIXES.values())
    parser.add_argument("file", metavar="IN", help=common.FILE_HELP)
    parser.add_argument("out", metavar="OUT", help=f"the file to write: {suffixes}")
    common.add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    formats.check_name(args.out)
    common.check_output(args.out)
    data = common.load_document(args.file, args).document.data
    notes = common.with_progress(Job(formats.save, data, args.out))
    reading.say(args.out, notes)
    rows, width = len(data), len(data.attributes)
    common.show(
        args,
        lambda: f"Wrote {counted(rows, 'row')} and {counted(width, 'attribute')} to {args.out}",
        lambda: {"file": args.out, "rows": rows, "attributes": width, "notes": notes},
    )
