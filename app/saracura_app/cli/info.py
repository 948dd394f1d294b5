"""Describe a table: its size, and each attribute's type and statistics."""

import argparse

from saracura.compute.jobs import Job
from saracura.reports.data import data_report, data_statistics
from saracura.runtime.messages import translate
from saracura.stats.summary import summarize_all
from saracura_app.cli.common import FILE_HELP, add_data_arguments, load_document, show, with_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    data = load_document(args.file, args).document.data
    summaries = with_progress(Job(summarize_all, data))
    show(args, lambda: data_report(data, summaries), lambda: data_statistics(data, summaries))
