"""Turn a folder of PNG, JPEG, TIFF or BMP images into a table, with the file's name first and the class last."""

import argparse

from saracura import formats
from saracura.compute.jobs import Job
from saracura.images.features import KINDS
from saracura.images.folder import scan
from saracura.images.table import features_named, import_folder
from saracura.runtime.messages import format_number, join_messages, tr, translate
from saracura.runtime.phrases import count_attributes, count_rows
from saracura.schemes.scheme import read_paragraphs
from saracura_app.cli import common, reading
from saracura_app.cli.output import Output, add_overwrite_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help=tr("a folder of images, or `tissues` for the synthetic sample")
    )
    parser.add_argument("out", metavar="OUT", help=tr("the table to write, such as cells.arff"))
    parser.add_argument(
        "--features", choices=KINDS, default="histogram", help=tr("what to measure (default: histogram)")
    )
    parser.add_argument(
        "--labels", choices=("automatic", "subfolder", "name"), default="automatic",
        help=tr("take the class from the subfolder or the start of the file's name (default: automatic)"),
    )  # fmt: skip
    add_overwrite_argument(parser)
    common.add_json_argument(parser)
    for name, kind in KINDS.items():
        group = parser.add_argument_group(f"--features {name}", translate(join_messages(read_paragraphs(kind))))
        for field in kind.fields():
            flag = "--" + field.name.replace("_", "-")
            if field.type is bool:
                group.add_argument(flag, action="store_true", default=None, help=translate(field.help))
            else:
                text = tr("{help} (default: {default})", help=field.help, default=field.default)
                group.add_argument(flag, metavar="|".join(field.choices) or "N", help=text)


def run(args: argparse.Namespace) -> None:
    formats.check_name(args.out)
    output = Output(args.out, args)
    options = {
        field.name: given if field.type is bool else field.parse(given)
        for kind in KINDS.values()
        for field in kind.fields()
        if (given := getattr(args, field.name)) is not None
    }
    features = features_named(args.features, options)
    folder = common.with_progress(Job(scan, args.folder, args.labels))
    imported = common.with_progress(Job(import_folder, folder, features))
    reading.say(args.folder, imported.notes)
    data = imported.data
    output.check_unchanged()
    losses = common.with_progress(Job(formats.save, data, args.out))
    reading.say(args.out, losses)
    classes = {label: int((data.target == k).sum()) for k, label in enumerate(data.class_attribute.labels)}
    size = tr("{rows} and {attributes}", rows=count_rows(len(data)), attributes=count_attributes(len(data.attributes)))
    tally = ", ".join(f"{label} ({format_number(count, ',')})" for label, count in classes.items()) or tr("none")
    common.show(
        args,
        lambda: tr(
            "Wrote {size} from {count:,} image to {path}\nClasses: {tally}",
            "Wrote {size} from {count:,} images to {path}\nClasses: {tally}",
            count=imported.images,
            size=size,
            path=args.out,
            tally=tally,
        ),
        lambda: {
            "file": args.out,
            "rows": len(data),
            "attributes": len(data.attributes),
            "images": imported.images,
            "classes": classes,
            "skipped": [{"name": name, "reason": reason} for name, reason in imported.skipped],
            "notes": (*imported.remarks, *losses),
        },
    )
