"""Train a classifier and evaluate it, by 10-fold cross-validation or in time order unless told otherwise."""

import argparse
from pathlib import Path
from typing import Any

from saracura.compute.jobs import Job
from saracura.evaluation.classify import evaluate
from saracura.evaluation.costs import check_costs, run_with_costs
from saracura.evaluation.modes import (
    CrossValidation,
    InTimeOrder,
    LeaveOneOut,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
    default_mode,
)
from saracura.evaluation.result import Evaluation
from saracura.reports.classification import report
from saracura.reports.headline import headline_values
from saracura.runtime.messages import tr, translate
from saracura.runtime.numbers import parse_number
from saracura.schemes import Classifier
from saracura_app.cli import reading
from saracura_app.cli.common import (
    FILE_HELP,
    Loaded,
    StoreOnce,
    add_data_arguments,
    add_estimate_arguments,
    add_new_rows_arguments,
    load_document,
    show,
    with_progress,
)
from saracura_app.cli.output import Output, add_overwrite_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    parser.add_argument(
        "-s",
        "--scheme",
        action=StoreOnce,
        required=True,
        help=tr('a classifier with its options, such as "J48 -C 0.1"'),
    )
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--cv", type=int, metavar="K", help=tr("cross-validate with K folds (default: 10)"))
    modes.add_argument("--split", metavar="PERCENT", help=tr("train on this share of the rows, and test on the rest"))
    modes.add_argument("--test", metavar="FILE", help=tr("test on another file"))
    modes.add_argument("--training-set", action="store_true", help=tr("test on the training rows"))
    modes.add_argument("--leave-one-out", action="store_true", help=tr("test each row with a model of all the others"))
    modes.add_argument(
        "--in-time-order", action="store_true", help=tr("test later rows with models of the earlier ones")
    )
    parser.add_argument(
        "--costs", default="", metavar="MATRIX",
        help=tr('judge by what mistakes cost, with a line for each actual class, such as "[0 1; 5 0]"'),
    )  # fmt: skip
    parser.add_argument("--seed", type=int, default=1, metavar="N", help=tr("for shuffling the rows (default: 1)"))
    parser.add_argument("--keep-order", action="store_true", help=tr("do not shuffle the rows before --split"))
    parser.add_argument("--save-model", type=Path, metavar="FILE", help=tr("keep the model, for `saracura predict`"))
    add_overwrite_argument(parser)
    add_estimate_arguments(parser)
    add_new_rows_arguments(parser)
    parser.add_argument("--predictions", action="store_true", help=tr("list the prediction for each test row"))
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    output = Output(args.save_model, args, args.file, args.test)
    scheme = Classifier.parse(args.scheme)
    loaded = load_document(args.file, args)
    recipe = loaded.document.recipe(args.as_shown)
    check_costs(args.costs, recipe.transformed)
    result = with_progress(Job(run_with_costs, Job(evaluate, scheme, recipe, _mode(args, loaded)), args.costs))
    if args.save_model:
        from saracura.storage.models import save_model

        output.check_unchanged()
        save_model(result.model, args.save_model, scheme, loaded.choices)
    show(args, lambda: report(result, args.predictions), lambda: _values(result, args))


def _mode(args: argparse.Namespace, training: Loaded) -> Mode:
    if args.keep_order and args.split is None:
        reading.say(tr("saracura"), (tr("--keep-order concerns only --split, and was ignored."),))
    if args.filtered is not None and args.test is None:
        reading.say(tr("saracura"), (tr("--raw or --filtered concerns only --test, and was ignored."),))
    if args.training_set:
        return TrainingSet(args.group)
    if args.test is not None:
        rows = reading.load_like(args.test, args, training.document.source, training.choices)
        return SuppliedSet(rows, args.test, group=args.group, filtered=args.filtered)
    if args.split is not None:
        return PercentageSplit(parse_number(args.split.removesuffix("%")), args.seed, args.group, args.keep_order)
    if args.leave_one_out:
        return LeaveOneOut(seed=args.seed, group=args.group)
    if args.in_time_order:
        return InTimeOrder(group=args.group)
    if args.cv is not None:
        return CrossValidation(args.cv, args.seed, args.group)
    return default_mode(training.document.settled, args.seed, args.group, args.as_shown)


def _values(result: Evaluation, args: argparse.Namespace) -> dict[str, Any]:
    values = {"scheme": str(result.scheme), "test": result.mode.describe(), "seed": args.seed, **result.figures()}
    from saracura.reports.coefficients import checked_model_text, coefficient_values

    values |= {"inputs": result.inputs, **headline_values(result), **coefficient_values(result)}
    values |= {"model": checked_model_text(result), "as_shown": args.as_shown, "notes": result.notes}
    if args.predictions:
        values["rows"] = result.rows.row_numbers[result.positions]
        values |= {"predicted": result.predictions.predicted, "probabilities": result.predictions.probabilities}
    return values
