"""Label new rows with a saved model. Columns are matched by name, in any order, and the class may be left out."""

import argparse
from typing import Any

from saracura import formats
from saracura.compute.jobs import Job
from saracura.reports.labelling import report
from saracura.runtime.messages import tr, translate
from saracura.storage.models import SavedModel, open_model
from saracura.tasks.labelling import LabelledRows, label_rows
from saracura_app.cli import reading
from saracura_app.cli.common import (
    FILE_HELP,
    add_json_argument,
    add_new_rows_arguments,
    show,
    with_progress,
)
from saracura_app.cli.output import Output, add_overwrite_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help=tr("a model file, from the window or from classify --save-model")
    )
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    parser.add_argument("--out", metavar="FILE", help=tr("write the rows, with their predictions, to this table"))
    add_overwrite_argument(parser)
    add_new_rows_arguments(parser)
    add_json_argument(parser)
    reading.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.out is not None:
        formats.check_name(args.out)
    output = Output(args.out, args, args.file, args.model)
    saved = open_model(args.model)
    data = with_progress(Job(reading.load_like, args.file, args, saved.model.header, saved.choices))
    labelled = with_progress(Job(label_rows, saved.model, data, filtered=args.filtered))
    reading.say(args.file, labelled.notes)
    if args.out:
        output.check_unchanged()
        with_progress(Job(formats.save, labelled.table(), args.out))
    written = (
        tr(
            "Wrote {count:,} labelled row to {path}.",
            "Wrote {count:,} labelled rows to {path}.",
            count=len(data),
            path=args.out,
        )
        + "\n\n"
        if args.out
        else ""
    )
    show(args, lambda: written + report(labelled, predictions=not args.out), lambda: _values(saved, labelled))


def _values(saved: SavedModel, labelled: LabelledRows) -> dict[str, Any]:
    predictions = labelled.scored.predictions
    values = {"scheme": saved.scheme, "labels": predictions.attribute.labels, "rows": labelled.rows.row_numbers}
    metrics = labelled.scored.summary if labelled.has_truth else {}
    return {
        **values,
        "predicted": predictions.predicted,
        "probabilities": predictions.probabilities,
        **{name: value for name, value in metrics.items() if name not in ("rae", "rrse")},
        "notes": labelled.notes,
    }
