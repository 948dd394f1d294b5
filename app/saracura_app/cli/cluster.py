"""Group similar rows, with SimpleKMeans unless told otherwise. The class only serves to check the clusters."""

import argparse
from typing import Any

from saracura.compute.jobs import Job
from saracura.reports.clustering import elbow_report, notes, report
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura.schemes.families.clusterer import Clusterer
from saracura.tasks.clustering import Clustering, Elbow, cluster, elbow
from saracura_app.cli.common import FILE_HELP, StoreOnce, add_data_arguments, load_document, show, with_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    parser.add_argument(
        "-s",
        "--scheme",
        action=StoreOnce,
        default="SimpleKMeans",
        help=tr('a clusterer, such as "SimpleKMeans -N 3" or EM'),
    )
    parser.add_argument(
        "--ignore", default="", metavar="ATTRIBUTES", help=tr("attributes to leave out, such as 1-3,age")
    )
    parser.add_argument("--elbow", action="store_true", help=tr("also try from 1 to 10 clusters"))
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    scheme = Clusterer.parse(args.scheme)
    if args.elbow and not scheme.takes_count:
        raise SaracuraError(
            Message("{scheme} cannot be told how many clusters to find, so it has no elbow.", scheme=scheme.name)
        )
    result = with_progress(Job(cluster, scheme, load_document(args.file, args).document, args.ignore))
    curve = with_progress(Job(elbow, result)) if args.elbow else None
    show(args, lambda: report(result) + (f"\n{elbow_report(curve)}" if curve else ""), lambda: _values(result, curve))


def _values(result: Clustering, curve: Elbow | None) -> dict[str, Any]:
    attributes = result.model.space.header.attributes
    centres = [
        {
            each.name: (each.labels[int(value)] if each.labels and value == value else None)
            if each.is_nominal
            else value
            for each, value in zip(attributes, centre.tolist(), strict=True)
        }
        for centre in result.centres.T
    ]
    values: dict[str, Any] = {"scheme": str(result.scheme), "clusters": result.model.n_clusters, "sizes": result.sizes}
    values |= {"centres": centres, "squared_error": result.squared_error, "silhouette": result.silhouette}
    if table := result.by_class:
        values |= {"classes_to_clusters": table.counts, "incorrect": table.incorrect}
    if curve:
        values["elbow"] = {
            "clusters": curve.counts,
            "squared_error": curve.squared_errors,
            "silhouette": curve.silhouettes,
        }
    return values | {"notes": notes(result), "model": result.model.describe(), "assignments": result.assignments}
