"""Find out which classifier is better, by repeated cross-validation on shared folds and a corrected t test."""

import argparse
from pathlib import Path
from typing import Any, get_args

from saracura.comparison.analysis import Comparison, Pair, analyse, run_comparison
from saracura.comparison.classical import Side
from saracura.comparison.dask_cluster import ClusterError
from saracura.comparison.design import MEASURES, Design
from saracura.compute.jobs import Job
from saracura.formats.overwriting import is_same_file
from saracura.reports import comparison as words
from saracura.reports.comparison_page import write_page
from saracura.reports.tables import check_table_name, write_table
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, tr, translate
from saracura.runtime.numbers import parse_number
from saracura.schemes import Classifier
from saracura_app.cli.common import (
    FILE_HELP,
    add_data_arguments,
    add_estimate_arguments,
    load_document,
    show,
    with_progress,
)
from saracura_app.cli.output import Output, add_overwrite_argument
from saracura_app.shell import application


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=translate(FILE_HELP))
    parser.add_argument("-s", "--scheme", action="append", required=True, help=tr("a classifier; repeat it for each"))
    parser.add_argument("--runs", type=int, default=10, metavar="R", help=tr("repetitions (default: 10)"))
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--cv", type=int, default=10, metavar="K", help=tr("folds (default: 10)"))
    modes.add_argument("--split", metavar="PERCENT", help=tr("one random split a run, in place of folds"))
    parser.add_argument("--measure", choices=MEASURES, default="error", help=tr("what is compared (default: error)"))
    parser.add_argument(
        "--level", default="0.05", metavar="ALPHA", help=tr("the level of significance (default: 0.05)")
    )
    parser.add_argument(
        "--classical", choices=get_args(Side), help=tr("add the classical tests, with this alternative")
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=tr("write every fold's result as a table, .md or .tex")
    )
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help=tr("write an HTML report with all tables and plots")
    )
    parser.add_argument("--scheduler", default="", metavar="ADDRESS", help=tr("run on this Dask cluster"))
    add_overwrite_argument(parser)
    add_estimate_arguments(parser)
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.out:
        check_table_name(args.out)
    table, page = Output(args.out, args, *args.files), Output(args.report, args, *args.files)
    if args.out and args.report and is_same_file(args.out, args.report):
        raise SaracuraError(Message("The report would replace the table. Give --out and --report different names."))
    schemes = [Classifier.parse(text) for text in args.scheme]
    percent = None if args.split is None else parse_number(args.split.removesuffix("%"))
    design = Design(args.runs, args.cv, percent, args.measure, parse_number(args.level), args.group)
    recipes = [load_document(path, args).document.recipe(args.as_shown) for path in args.files]
    try:
        comparison = with_progress(Job(run_comparison, schemes, recipes, design, {}, args.scheduler))
    except ClusterError as error:
        if error.experiment and (partial := analyse(error.experiment)).means:
            _put_out(partial, args, table, page)
        raise
    _put_out(comparison, args, table, page)


def _put_out(comparison: Comparison, args: argparse.Namespace, table: Output, page: Output) -> None:
    show(args, lambda: words.comparison_report(comparison, args.classical), lambda: _values(comparison, args))
    if args.out:
        table.check_unchanged()
        write_table(words.folds_table(comparison), args.out, {})
    if args.report:
        application.start(offscreen=True)
        from saracura_app.plots.comparison.report import draw_all

        page.check_unchanged()
        write_page(comparison, draw_all(comparison), args.report)


def _values(comparison: Comparison, args: argparse.Namespace) -> dict[str, Any]:
    experiment = comparison.experiment
    tables, count = range(len(experiment.tables)), experiment.baseline

    def result(table: int, scheme: int) -> dict[str, Any]:
        results = experiment.fold_results(table, scheme)
        about = {"file": args.files[table], "scheme": str(experiment.schemes[scheme])}
        failure = experiment.failure(table, scheme) or None
        return about | {"errors": results[:, :, 0], "values": results[:, :, 1], "failure": failure}

    def tested(pair: Pair) -> dict[str, Any]:
        estimate, scale, first = pair.estimate, experiment.measure(pair.table).scale, pair.table * count
        return {
            "a": first + pair.a,
            "b": first + pair.b,
            "difference": estimate.mean / scale,
            "interval": [estimate.low / scale, estimate.high / scale],
            "t": estimate.t,
            "p": estimate.p,
            "p_holm": pair.p_holm,
            "winner": None if pair.winner is None else first + pair.winner,
            "verdict": " ".join(words.verdict(comparison, pair)),
        }

    values = {
        "measure": experiment.design.measure,
        "results": [result(table, scheme) for table in tables for scheme in range(count)],
        "baseline": [result(table, count) for table in tables],
        "pairs": [tested(pair) for pair in comparison.pairs],
        "ranking": comparison.ranking and vars(comparison.ranking),
        "notes": words.notes(comparison),
    }
    if args.classical:
        tests = (words.classical_table(comparison, table, args.classical) for table in tables)
        values["classical"] = [each.to_frame().to_dicts() for each in tests]
    return values
