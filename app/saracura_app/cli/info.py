"""Describe a table: each attribute's type, role and statistics, and what a check of the data finds."""

import argparse

from saracura.compute.jobs import Job
from saracura.reports.data import check_report, check_statistics, data_report, data_statistics
from saracura.runtime.messages import translate
from saracura.stats.summary import summarize_all
from saracura.tasks.checks import check
from saracura.tasks.checks.classes import declares_class, suggest_classes
from saracura_app.cli.common import FILE_HELP, add_data_arguments, load_document, show, with_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    loaded = load_document(args.file, args)
    data = loaded.document.settled
    summaries, findings = with_progress(Job(summarize_all, data)), check(loaded.document, loaded.reading)
    is_open = data.class_index is not None and not data.roles.chosen_class
    is_declared = declares_class(loaded.reading)
    likely = suggest_classes(data) if is_open and not is_declared else []
    show(
        args,
        lambda: "\n\n".join(filter(None, [data_report(data, summaries), check_report(data, findings, likely)])),
        lambda: data_statistics(data, summaries) | check_statistics(findings, likely),
    )
