"""Read a table, apply any filters, and write it in the format that the new name's suffix asks for."""

import argparse
from dataclasses import replace

from saracura import formats
from saracura.compute.jobs import Job
from saracura.formats.overwriting import Extent, KnownFile, is_same_file
from saracura.runtime.messages import tr, translate
from saracura.runtime.phrases import count_attributes, count_rows
from saracura_app.cli import common, output, reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suffixes = ", ".join(each[0] for each in formats.WRITE_SUFFIXES.values())
    parser.add_argument("file", metavar="IN", help=translate(common.FILE_HELP))
    parser.add_argument("out", metavar="OUT", help=tr("the file to write: {suffixes}", suffixes=suffixes))
    output.add_overwrite_argument(parser)
    common.add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    formats.check_name(args.out)
    output.check_writable(args.out)
    known = KnownFile.of(args.out)
    # What is lost of the input itself is known only once it has been read.
    is_in_place = is_same_file(args.file, args.out)
    if not is_in_place:
        output.check_replaceable(args.out, args.overwrite)
    loaded = common.load_document(args.file, args)
    if is_in_place:
        known = replace(known, extent=Extent.of(loaded.document.source, loaded.choices))
    output.check_replaceable(args.out, args.overwrite, known)
    data = loaded.document.data
    notes = common.with_progress(Job(formats.save, data, args.out))
    reading.say(args.out, notes)
    rows, width = len(data), len(data.attributes)
    common.show(
        args,
        lambda: tr(
            "Wrote {rows} and {attributes} to {path}",
            rows=count_rows(rows),
            attributes=count_attributes(width),
            path=args.out,
        ),
        lambda: {"file": args.out, "rows": rows, "attributes": width, "notes": notes},
    )
