"""Mine association rules, with Apriori unless told otherwise."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import replace

from saracura.association.associator import Associator, RuleSet
from saracura.association.report import notes, report_lines
from saracura.association.rule_table import receipts_fix
from saracura.compute.jobs import Job
from saracura.runtime.messages import tr, translate
from saracura.schemes import Filter
from saracura_app.cli.common import FILE_HELP, StoreOnce, add_data_arguments, load_document, with_progress
from saracura_app.cli.reading import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=translate(FILE_HELP))
    parser.add_argument(
        "-s",
        "--scheme",
        action=StoreOnce,
        default="Apriori",
        help=tr('an associator, such as "Apriori -N 50 -C 0.8 -M 0.05"'),
    )
    parser.add_argument("--ignore-absent", action="store_true", help=tr("in columns of yes and no, count only the yes"))
    parser.add_argument("--as-table", action="store_true", help=tr("do not make baskets of a list of receipts"))
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    scheme = Associator.parse(args.scheme)
    scheme = replace(scheme, ignore_absent=scheme.ignore_absent or args.ignore_absent)
    data = load_document(args.file, args).document.data
    if not args.as_table and (fix := receipts_fix(data)):
        data = with_progress(Job(Filter.parse(fix.filter).apply, data))
        say(
            "saracura",
            (tr('Read as a list of receipts, with -f "{filter}". --as-table prevents that.', filter=fix.filter),),
        )
    rules = with_progress(Job(scheme.fit, data))
    # Millions of rules are printed as they are written, so that their text is never all in memory.
    sys.stdout.writelines(_json(rules) if args.json else (f"{line}\n" for line in report_lines(rules)))


def _json(rules: RuleSet) -> Iterator[str]:
    ended = rules.search
    values = {"scheme": str(rules.scheme), "rows": len(rules.data), "least_count": rules.sets.min_count}
    values |= {"cycles": ended.cycles, "sets": rules.sets.level_sizes, "notes": notes(rules)}
    yield json.dumps(values | {"found": ended.found if ended.is_counted else None, "rules": []}).removesuffix("]}")
    yield from (", " * bool(rule) + json.dumps(rules[rule]) for rule in range(len(rules)))
    yield "]}\n"
