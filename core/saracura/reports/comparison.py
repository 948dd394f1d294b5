"""A comparison in words and tables."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from saracura.comparison.analysis import Comparison, Pair, classical_estimate
from saracura.comparison.classical import CAVEAT, ClassicalTest, Side, classical_tests
from saracura.comparison.estimates import deviation, fold_deviation
from saracura.comparison.grid import Grid, make_grid
from saracura.data import Dataset
from saracura.data.tabulate import tabulate
from saracura.reports.comparison_grid import grid_heading, grid_lines
from saracura.reports.tables import as_text
from saracura.runtime.messages import Message, join_messages, numeral
from saracura.runtime.numbers import fixed_numeral, format_fixed, format_rounded, rounded_numeral
from saracura.text.layout import section

MEAN, SD_OF_RUNS, SD_OF_FOLDS, DIFFERENCE = (
    Message("Mean"),
    Message("SD of runs"),
    Message("SD of folds"),
    Message("Difference"),
)


def comparison_report(comparison: Comparison, classical: Side | None = None) -> str:
    """The verdicts and the means as text. With a side, such as "two-sided", the classical tests too."""
    experiment = comparison.experiment
    parts = [section("Run information", setup(comparison))]
    if grid := find_grid(comparison):
        parts.append(section(grid_heading(grid), grid_lines(grid)))
    for table, name in enumerate(experiment.tables):
        means = means_table(comparison, table)
        parts.append(section(f"Verdicts on {name}", verdicts(comparison, table)))
        parts.append(
            section(f"{experiment.measure(table).label} on {name}", as_text(means, decimals(comparison, table)))
        )
        if classical and len(tests := classical_table(comparison, table, classical)):
            parts.append(section(f"Classical tests on {name}", [textwrap.fill(CAVEAT, 110), "", as_text(tests, {})]))
    if len(experiment.tables) > 1:
        parts.append(section("Over all tables", [as_text(wins_table(comparison), {}), "", ranking_verdict(comparison)]))
    if found := notes(comparison):
        parts.append(section("Notes", found))
    return "\n".join(parts)


def find_grid(comparison: Comparison) -> Grid | None:
    """The grid that a report shows, if there are several tables."""
    experiment = comparison.experiment
    return make_grid(experiment) if len(experiment.tables) > 1 and experiment.design.base is not None else None


def setup(comparison: Comparison) -> list[str]:
    experiment = comparison.experiment
    design, costs = experiment.describe_design(), experiment.design.costs
    return [
        Message("Design: {design}. All schemes share the splits, and there is one run.", design=design)
        if all(each.in_time_order for each in experiment.designs)
        else Message("Design: {design}. All schemes share the splits, and run r has seed r.", design=design),
        *([Message("Cost matrix: {costs}", costs=costs)] if costs else []),
        Message("Test: {method}", method=method(comparison)),
        Message("Tables: {tables}", tables=", ".join(experiment.tables)),
        *(
            Message("{title}: {scheme}", title=title, scheme=scheme)
            for title, scheme in zip(experiment.titles, experiment.schemes, strict=True)
        ),
    ]


def method(comparison: Comparison) -> str:
    if comparison.has_adjusted_intervals:
        return Message(
            "two-sided corrected resampled t test at level {level}. Holm's method adjusts the p-values and intervals "
            "of each table's pairs.",
            level=comparison.experiment.design.level,
        )
    return Message(
        "two-sided corrected resampled t test, with Holm's adjustment over each table's pairs, at level "
        "{level}. Intervals are not adjusted.",
        level=comparison.experiment.design.level,
    )


def notes(comparison: Comparison) -> list[str]:
    experiment = comparison.experiment
    found, total = list(experiment.notes), len(experiment.tasks())
    if len(experiment.runs) < total:
        found.insert(
            0, Message("Only {finished:,} of {total:,} runs have finished.", finished=len(experiment.runs), total=total)
        )
    for table, name in enumerate(experiment.tables):
        failures = ((title, experiment.failure(table, scheme)) for scheme, title in enumerate(experiment.titles))
        found += [
            Message("{title} failed on {name}: {failure}", title=title, name=name, failure=failure)
            for title, failure in failures
            if failure
        ]
        found += _note_folds_left_out(comparison, table)
    return found


def _note_folds_left_out(comparison: Comparison, table: int) -> list[str]:
    experiment = comparison.experiment
    values = experiment.fold_results(table, experiment.baseline)[:, :, 1]
    if experiment.designs[table].positive is None or not (count := int(np.isnan(values).sum())):
        return []
    note = Message(
        "On {name}, {count:,} test of {total:,} had rows of only one label and was left out. Larger test sets "
        "would avoid that.",
        "On {name}, {count:,} tests of {total:,} had rows of only one label and were left out. Larger test sets "
        "would avoid that.",
        name=experiment.tables[table],
        count=count,
        total=values.size,
    )
    return [note]


def verdicts(comparison: Comparison, table: int) -> list[str]:
    """A sentence for each pair, the clearest first, and one on the baseline."""
    sentences = [join_messages(verdict(comparison, pair)) for pair in pairs_on(comparison, table)]
    return [*sentences, baseline_verdict(comparison, table)]


def pairs_on(comparison: Comparison, table: int) -> list[Pair]:
    return sorted((pair for pair in comparison.pairs if pair.table == table), key=lambda pair: pair.estimate.p)


def verdict(comparison: Comparison, pair: Pair) -> tuple[str, str]:
    """The finding on a pair, and the numbers behind it."""
    experiment, estimate = comparison.experiment, pair.estimate
    measure, titles = experiment.measure(pair.table), experiment.titles
    a, b = (pair.b, pair.a) if pair.winner == pair.b else (pair.a, pair.b)
    one, other = titles[a], titles[b]
    finding = Message("{one} is better than {other}.", one=one, other=other)
    if pair.winner is None:
        finding = Message("No evidence of a difference between {one} and {other}.", one=one, other=other)
    if estimate.low == estimate.high == 0:
        return finding, Message("Their results were the same in every test.")
    sign = math.copysign(1, estimate.mean)
    low, high = sorted((sign * estimate.low, sign * estimate.high))
    amount = fixed_numeral(abs(estimate.mean), measure.decimals)
    amount = Message("{amount} points", amount=amount) if measure.is_share else amount
    if (estimate.mean > 0) == (a == pair.a):
        difference = Message(
            "{measure} is {amount} higher with {scheme}", measure=measure.title, amount=amount, scheme=one
        )
    else:
        difference = Message(
            "{measure} is {amount} lower with {scheme}", measure=measure.title, amount=amount, scheme=one
        )
    if estimate.count < 2 and experiment.designs[pair.table].in_time_order:
        return finding, Message("{difference}, but one fold is too little to test.", difference=difference)
    if estimate.count < 2:
        return finding, Message(
            "{difference}, but one split is too little to test. Ask for more repetitions.", difference=difference
        )
    interval = Message(
        "{confidence} interval {span}",
        confidence=confidence(experiment.design.level),
        span=_span_of_difference(low, high, measure.decimals),
    )
    p = Message("p {p}", p=p_text(estimate.p, "= "))
    if pair.p_holm != estimate.p:
        p = Message("{p}, {adjusted} adjusted", p=p, adjusted=p_text(pair.p_holm))
    return finding, Message("{difference} ({interval}; {p}).", difference=difference, interval=interval, p=p)


def baseline_verdict(comparison: Comparison, table: int) -> str:
    experiment = comparison.experiment
    pairs = [pair for pair in comparison.against_baseline if pair.table == table]
    if not pairs:
        return Message("There are no results to set against the baseline.")
    measure, mean = experiment.measure(table), comparison.means[table, experiment.baseline].mean
    value = numeral(format_fixed(mean, measure.decimals) + "%" * measure.is_share)
    start = Message("Baseline (ZeroR, which ignores the attributes): {value}.", value=value)
    if experiment.designs[table].has_guess_as_baseline:
        start = Message("Baseline (the best guess that ignores the attributes): {value}.", value=value)
    unproven = [experiment.titles[pair.a] for pair in pairs if pair.winner != pair.a]
    end = (
        Message("Not shown to beat it: {schemes}.", schemes=", ".join(unproven))
        if unproven
        else Message("Every scheme beats it.")
    )
    if unproven and experiment.designs[table].measure == "balanced-accuracy":
        hint = Message("A scheme that seldom predicts a rare label may still rank it well, which ROC area would show.")
        return join_messages([start, end, hint])
    return join_messages([start, end])


def ranking_verdict(comparison: Comparison) -> str:
    if not (ranking := comparison.ranking):
        return Message("Ranking needs two schemes with results on two tables.")
    tables, statistic, p = ranking.tables, rounded_numeral(ranking.statistic, 2), p_text(ranking.p, "= ")
    if ranking.p <= comparison.experiment.design.level:
        finding = Message(
            "The schemes differ over {tables} tables (Friedman's χ² = {statistic}, p {p}).",
            tables=tables,
            statistic=statistic,
            p=p,
        )
    else:
        finding = Message(
            "No evidence that the schemes differ over {tables} tables (Friedman's χ² = {statistic}, p {p}).",
            tables=tables,
            statistic=statistic,
            p=p,
        )
    apart = Message(
        "Two mean ranks must be {distance} apart to count as different (Nemenyi).",
        distance=rounded_numeral(ranking.critical_difference, 2),
    )
    return join_messages([finding, apart])


def confidence(level: float) -> str:
    return numeral(f"{format_rounded(100 * (1 - level), 4)}%")


def p_text(p: float, equals: str = "") -> str:
    return numeral("< 0.0001" if p < 0.0001 else equals + format_rounded(p, 4))


def classical_levels(comparison: Comparison) -> tuple[float, float]:
    """The chosen level, and a second one to show beside it."""
    level = comparison.experiment.design.level
    return (level, 0.01) if level > 0.01 else (0.05, level)


def decimals(comparison: Comparison, table: int) -> dict[str, int]:
    return dict.fromkeys((MEAN, SD_OF_RUNS, SD_OF_FOLDS, DIFFERENCE), comparison.experiment.measure(table).decimals)


def means_table(comparison: Comparison, table: int) -> Dataset:
    experiment = comparison.experiment
    measure = experiment.measure(table)

    def line(scheme: int) -> dict[str, Any]:
        estimate, runs = comparison.means[table, scheme], experiment.run_means(table, scheme)
        intervals = {Message("{confidence} corrected", confidence=confidence(experiment.design.level)): estimate}
        levels = () if experiment.designs[table].in_time_order else classical_levels(comparison)
        intervals |= {
            Message("{confidence} classical", confidence=confidence(each)): classical_estimate(
                experiment, table, scheme, each
            )
            for each in levels
        }
        return {
            Message("Scheme"): experiment.titles[scheme],
            MEAN: estimate.mean,
            **({SD_OF_RUNS: deviation(runs)} if levels else {}),
            SD_OF_FOLDS: fold_deviation(experiment, table, scheme),
            **{name: _span(each.low, each.high, measure.decimals) for name, each in intervals.items()},
        }

    return _table([line(scheme) for scheme in range(len(experiment.schemes)) if (table, scheme) in comparison.means])


def pairs_table(comparison: Comparison, table: int) -> Dataset:
    experiment, titles = comparison.experiment, comparison.experiment.titles
    digits, interval = (
        experiment.measure(table).decimals,
        Message("{confidence} interval", confidence=confidence(experiment.design.level)),
    )
    baseline = [pair for pair in comparison.against_baseline if pair.table == table]
    return _table([
        {
            "A": titles[pair.a],
            "B": titles[pair.b],
            Message("Better"): Message("no evidence") if pair.winner is None else titles[pair.winner],
            DIFFERENCE: pair.estimate.mean,
            interval: _span_of_difference(pair.estimate.low, pair.estimate.high, digits),
            "t": round(pair.estimate.t, 3),
            "p": _significant(pair.estimate.p),
            Message("p, adjusted"): _significant(pair.p_holm),
        }
        for pair in [*pairs_on(comparison, table), *baseline]
    ])  # fmt: skip


def classical_table(comparison: Comparison, table: int, side: Side) -> Dataset:
    experiment, titles = comparison.experiment, comparison.experiment.titles
    digits, level = experiment.measure(table).decimals, experiment.design.level

    def lines(pair: Pair) -> Iterator[dict[str, Any]]:
        runs = experiment.finished(table, pair.a, pair.b)
        a, b = (experiment.run_means(table, scheme, runs) for scheme in (pair.a, pair.b))
        a_is_lower = np.nansum(a - b) < 0 if side == "two-sided" else side == "less"
        a_leads = a_is_lower == experiment.measure(table).lower_is_better
        for test in classical_tests(a, b, side, level):
            yield {
                "A − B": f"{titles[pair.a]} − {titles[pair.b]}",
                Message("Test"): test.test,
                Message("Statistic"): numeral(f"{test.symbol} = {format_rounded(test.statistic, 3)}"),
                "p": p_text(test.p),
                Message("Estimate"): "" if math.isnan(test.estimate) else fixed_numeral(test.estimate, digits),
                Message("{confidence} interval", confidence=confidence(level)): ""
                if math.isnan(test.low)
                else _span_of_difference(test.low, test.high, digits),
                Message("Finding"): _finding(test, level, titles[pair.a if a_leads else pair.b]),
            }

    return _table([line for pair in comparison.pairs if pair.table == table for line in lines(pair)])


def wins_table(comparison: Comparison) -> Dataset:
    """Each scheme's wins, ties and losses against each other one, counted over the tables."""
    titles = comparison.experiment.titles[:-1]

    def record(a: int, b: int) -> str:
        winners = [pair.winner for pair in comparison.pairs if {pair.a, pair.b} == {a, b}]
        return "" if a == b else " / ".join(str(winners.count(each)) for each in (a, None, b))

    digits = range(len(titles))
    columns: dict[str, Any] = {Message("Wins / ties / losses of"): titles}
    columns |= {Message("against {scheme}", scheme=titles[b]): [record(a, b) for a in digits] for b in digits}
    if comparison.ranking:
        columns[Message("Mean rank")] = np.round(comparison.ranking.mean_ranks, 2)
    return tabulate(columns)


def folds_table(comparison: Comparison) -> Dataset:
    """The raw results: a row for each table, scheme, run and fold."""
    experiment, titles = comparison.experiment, comparison.experiment.titles
    names = {design.measure for design in experiment.designs}
    measure = "value" if len(names) > 1 else next(iter(names))
    return _table([
        {
            "table": experiment.tables[task.table], "scheme": titles[task.scheme],
            "options": str(experiment.schemes[task.scheme]), "run": task.run, "fold": fold,
            "training_rows": line[2], "test_rows": line[3], "error": line[0], measure: line[1],
            **({"measure": experiment.designs[task.table].measure} if len(names) > 1 else {}),
        }
        for task, run in sorted(experiment.runs.items())
        for fold, line in enumerate(run.folds, 1)
    ])  # fmt: skip


def _finding(test: ClassicalTest, level: float, leader: str) -> str:
    if test.symbol == "D":
        return Message("not normal") if test.p <= level else Message("no evidence against normality")
    return Message("claims that {leader} is better", leader=leader) if test.p <= level else Message("no evidence")


def _span_of_difference(low: float, high: float, digits: int) -> str:
    """An interval, with more digits where rounding would seem to put 0 into it."""
    if low > 0 or high < 0:
        digits = max(digits, math.ceil(-math.log10(min(abs(low), abs(high)))))
    return _span(low, high, digits)


def _span(low: float, high: float, digits: int) -> str:
    if math.isinf(low):
        return (
            Message("too few results")
            if math.isinf(high)
            else Message("up to {high}", high=fixed_numeral(high, digits))
        )
    return (
        Message("from {low}", low=fixed_numeral(low, digits))
        if math.isinf(high)
        else Message("{low} to {high}", low=fixed_numeral(low, digits), high=fixed_numeral(high, digits))
    )


def _significant(p: float) -> float:
    return float(f"{p:.3g}")


def _table(lines: Sequence[dict[str, Any]]) -> Dataset:
    return tabulate({name: [line[name] for line in lines] for name in (lines[0] if lines else ())})
