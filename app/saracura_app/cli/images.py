"""Turn a folder of PNG, JPEG, TIFF or BMP images into a table, with the file's name first and the class last."""

import argparse

from saracura import formats
from saracura.compute.jobs import Job
from saracura.images.features import KINDS
from saracura.images.folder import scan
from saracura.images.table import features_named, import_folder
from saracura.runtime.numbers import format_count
from saracura_app.cli import common, reading
from saracura_app.cli.output import Output, add_overwrite_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a folder of images, or `tissues` for the synthetic sample")
    parser.add_argument("out", metavar="OUT", help="the table to write, such as cells.arff")
    parser.add_argument("--features", choices=KINDS, default="histogram", help="what to measure (default: histogram)")
    parser.add_argument(
        "--labels", choices=("automatic", "subfolder", "name"), default="automatic",
        help="take the class from the subfolder or the start of the file's name (default: automatic)",
    )  # fmt: skip
    add_overwrite_argument(parser)
    common.add_json_argument(parser)
    for name, kind in KINDS.items():
        group = parser.add_argument_group(f"--features {name}", kind.__doc__)
        for field in kind.fields():
            flag = "--" + field.name.replace("_", "-")
            if field.type is bool:
                group.add_argument(flag, action="store_true", default=None, help=field.option.help)
            else:
                text = f"{field.option.help} (default: {field.default})"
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
    size = f"{format_count(len(data), 'row')} and {format_count(len(data.attributes), 'attribute')}"
    tally = ", ".join(f"{label} ({count:,})" for label, count in classes.items()) or "none"
    common.show(
        args,
        lambda: f"Wrote {size} from {format_count(imported.images, 'image')} to {args.out}\nClasses: {tally}",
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
