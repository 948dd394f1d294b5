"""Find out which classifier is better, by repeated cross-validation on shared folds and a corrected t test."""

import argparse
from itertools import combinations
from pathlib import Path
from typing import Any, get_args

from saracura.comparison.analysis import Comparison, Pair, analyse, run_comparison
from saracura.comparison.classical import Side
from saracura.comparison.dask_cluster import ClusterError
from saracura.comparison.design import AUTOMATIC, Design
from saracura.comparison.grid import make_grid
from saracura.comparison.measures import MEASURES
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
    modes.add_argument("--cv", type=int, metavar="K", help=tr("folds (default: 10)"))
    modes.add_argument("--split", metavar="PERCENT", help=tr("one random split a run, in place of folds"))
    parser.add_argument(
        "--in-time-order", action="store_true", help=tr("test on later rows (the default if the table has a time)")
    )
    parser.add_argument(
        "--measure", choices=[AUTOMATIC, *MEASURES], default=AUTOMATIC, metavar="MEASURE",
        help=tr(
            "what is compared: {measures} (default: error, or balanced accuracy for a rare class)",
            measures=", ".join(MEASURES),
        ),
    )  # fmt: skip
    parser.add_argument(
        "--costs", default="", metavar="MATRIX", help=tr('judge by what mistakes cost, such as "[0 1; 5 0]"')
    )
    parser.add_argument(
        "--base", type=int, default=1, metavar="N", help=tr("the grid tests against the Nth scheme (default: 1)")
    )
    parser.add_argument(
        "--grid", type=Path, metavar="FILE", help=tr("write the grid of tables by schemes as a table, .md or .tex")
    )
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
    paths = {flag: path for flag in ("out", "grid", "report") if (path := getattr(args, flag))}
    for path in filter(None, (args.out, args.grid)):
        check_table_name(path)
    outputs = {flag: Output(path, args, *args.files) for flag, path in paths.items()}
    for one, other in combinations(paths, 2):
        if is_same_file(paths[one], paths[other]):
            raise SaracuraError(
                Message(
                    "One file would replace the other. Give --{one} and --{other} different names.",
                    one=one,
                    other=other,
                )
            )
    schemes = [Classifier.parse(text) for text in args.scheme]
    percent = None if args.split is None else parse_number(args.split.removesuffix("%"))
    design = Design(
        runs=args.runs,
        folds=10 if args.cv is None else args.cv,
        percent=percent,
        measure=args.measure,
        level=parse_number(args.level),
        group=args.group,
        costs=args.costs.strip(),
        in_time_order=args.in_time_order or (None if args.cv is None else False),
        base=args.base - 1,
    )
    recipes = [load_document(path, args).document.recipe(args.as_shown) for path in args.files]
    try:
        comparison = with_progress(Job(run_comparison, schemes, recipes, design, {}, args.scheduler))
    except ClusterError as error:
        if error.experiment and (partial := analyse(error.experiment)).means:
            _put_out(partial, args, outputs)
        raise
    _put_out(comparison, args, outputs)


def _put_out(comparison: Comparison, args: argparse.Namespace, outputs: dict[str, Output]) -> None:
    show(args, lambda: words.comparison_report(comparison, args.classical), lambda: _values(comparison, args))
    if args.out:
        outputs["out"].check_unchanged()
        write_table(words.folds_table(comparison), args.out, {})
    if args.grid:
        outputs["grid"].check_unchanged()
        write_table(comparison.grid(), args.grid, {})
    if args.report:
        application.start(offscreen=True)
        from saracura_app.plots.comparison.report import draw_all

        outputs["report"].check_unchanged()
        write_page(comparison, draw_all(comparison), args.report)


def _values(comparison: Comparison, args: argparse.Namespace) -> dict[str, Any]:
    experiment = comparison.experiment
    tables, count = range(len(experiment.tables)), experiment.baseline
    grid, measures = make_grid(experiment), {design.measure for design in experiment.designs}

    def result(table: int, scheme: int) -> dict[str, Any]:
        results = experiment.fold_results(table, scheme)
        about: dict[str, Any] = {"file": args.files[table], "scheme": str(experiment.schemes[scheme])}
        design, cell = experiment.designs[table], grid.cells.get((table, scheme))
        about |= {"measure": design.measure, "positive": design.positive, "in_time_order": design.in_time_order}
        about |= {"mark": cell and cell.mark}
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
        "measure": measures.pop() if len(measures) == 1 else AUTOMATIC,
        "results": [result(table, scheme) for table in tables for scheme in range(count)],
        "baseline": [result(table, count) for table in tables],
        "pairs": [tested(pair) for pair in comparison.pairs],
        "grid": {"base": grid.base, "records": [None if k == grid.base else grid.record(k) for k in range(count + 1)]},
        "ranking": comparison.ranking and vars(comparison.ranking),
        "notes": words.notes(comparison),
    }
    if args.classical:
        tests = (words.classical_table(comparison, table, args.classical) for table in tables)
        values["classical"] = [each.to_frame().to_dicts() for each in tests]
    return values
