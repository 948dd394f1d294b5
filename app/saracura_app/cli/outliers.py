"""Rank rows by how odd they are, with LOF unless told otherwise. The class is left out of the scores."""

import argparse
from typing import Any

from saracura.compute.jobs import Job
from saracura.reports.anomalies import report
from saracura.reports.clustering import class_note
from saracura.runtime.messages import tr, translate
from saracura.runtime.numbers import parse_number
from saracura.schemes.families.detector import Detector
from saracura.tasks.anomalies import Anomalies, find_outliers, rates
from saracura_app.cli.common import FILE_HELP, StoreOnce, add_data_arguments, load_document, show, with_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    parser.add_argument(
        "-s", "--scheme", action=StoreOnce, default="LOF", help=tr('a detector, such as IsolationForest or "LOF -K 10"')
    )
    parser.add_argument(
        "--ignore", default="", metavar="ATTRIBUTES", help=tr("attributes to leave out, such as 1-3,age")
    )
    parser.add_argument(
        "--threshold", metavar="SCORE", help=tr("rows above it are outliers (default: the detector's own)")
    )
    parser.add_argument(
        "--outlier-class", metavar="LABEL", help=tr("marks the true outliers (default: the rarest label)")
    )
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    scheme = Detector.parse(args.scheme)
    threshold = scheme.threshold if args.threshold is None else parse_number(args.threshold)
    result = with_progress(Job(find_outliers, scheme, load_document(args.file, args).document, args.ignore))
    label = result.rarest if args.outlier_class is None else result.label_named(args.outlier_class)
    show(args, lambda: report(result, threshold, label), lambda: _values(result, threshold, label))


def _values(result: Anomalies, threshold: float, label: int | None) -> dict[str, Any]:
    data, outliers = result.data, result.order[: result.count_above(threshold)]
    values: dict[str, Any] = {"scheme": str(result.scheme), "threshold": threshold}
    if label is not None:
        curve = result.curve(label)
        values |= {"outlier_class": data.class_attribute.labels[label], "roc_area": curve.roc_area}
        values |= zip(("sensitivity", "specificity"), rates(curve, threshold), strict=True)
    listed = [
        {"row": data.row_numbers[row], "attributes": [data.attributes[j].name for j in result.culprits(row)]}
        for row in outliers.tolist()
    ]
    return values | {"notes": class_note(data), "outliers": listed, "scores": result.scores}
