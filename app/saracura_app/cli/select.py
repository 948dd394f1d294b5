"""Rank attributes, or choose a subset of them."""

import argparse
from typing import Any

from saracura.compute.jobs import Job
from saracura.reports.selection import report
from saracura.runtime.messages import tr, translate
from saracura.tasks.selection import Selection, select_attributes
from saracura_app.cli.common import FILE_HELP, StoreOnce, add_data_arguments, load_document, show, with_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    parser.add_argument(
        "-s", "--scheme", action=StoreOnce, default="CfsSubsetEval",
        help=tr('an evaluator, such as InfoGainAttributeEval, or a whole "AttributeSelection -E ... -S ..." '
"(default: CfsSubsetEval)"),
    )  # fmt: skip
    parser.add_argument("--search", help=tr('such as "Ranker -N 20" (default: Ranker or, for subsets, BestFirst)'))
    parser.add_argument("--cv", type=int, metavar="K", help=tr("also select in each of K training folds, and count"))
    parser.add_argument("--seed", type=int, default=1, metavar="N", help=tr("decides the folds (default: 1)"))
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    document = load_document(args.file, args).document
    result = with_progress(Job(select_attributes, args.scheme, document, args.search, args.cv, args.seed))
    show(args, lambda: report(result), lambda: _values(result))


def _values(result: Selection) -> dict[str, Any]:
    choice, data = result.search_result, result.data
    values: dict[str, Any] = {"evaluator": str(result.evaluator), "search": str(result.search)}
    values |= {"selected": result.selected, "numbers": choice.selected + 1}
    values |= {"scores": result.scores} if result.is_ranked else {"merit": choice.merit}
    if choice.projection:
        values["explained"] = choice.projection.components.explained_variance_ratio
    if tally := result.fold_statistics:
        numbers = {"count": tally.counts}
        if result.is_ranked:
            keys = ("merit", "merit_deviation", "rank", "rank_deviation")
            numbers |= dict(zip(keys, (*tally.merits, *tally.ranks), strict=True))
        values["folds"] = {
            data.attributes[j].name: {key: line[j] for key, line in numbers.items()} for j in data.inputs
        }
    return values | {"filter": str(result.as_filter()), "notes": result.notes}
