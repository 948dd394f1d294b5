"""A result's headline and its figures with their intervals, as text, as a table and as plain values."""

import textwrap
from typing import Any

from saracura.data import Dataset
from saracura.data.tabulate import tabulate
from saracura.evaluation.headline import TITLES, format_figure, format_interval
from saracura.evaluation.result import Evaluation
from saracura.runtime.messages import Message
from saracura.text.layout import one_line, section

MEASURE, VALUE = Message("Measure"), Message("Value")
INTERVAL, BASELINE = Message("95% interval"), Message("Baseline")


def describe_positive(result: Evaluation) -> str:
    """Which label the figures of a class with two labels are about; empty for other classes."""
    if result.positive is None:
        return ""
    return Message("The positive label is '{label}'.", label=result.scored.attribute.labels[result.positive])


def estimates_table(result: Evaluation) -> Dataset:
    """Every estimate as numbers, with shares from 0 to 1."""
    heads = VALUE, Message("95% from"), Message("95% to"), BASELINE
    columns = dict(zip(heads, map(list, zip(*result.estimates.values(), strict=True)), strict=True))
    return tabulate({MEASURE: [TITLES[name] for name in result.estimates], **columns})


def headline_section(result: Evaluation) -> str:
    lines = [(MEASURE, VALUE, INTERVAL, BASELINE)] + [
        (
            TITLES[name],
            format_figure(name, found.value),
            format_interval(name, found),
            format_figure(name, found.baseline).strip("?"),
        )
        for name, found in result.estimates.items()
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = [
        "   ".join([title.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip() for title, *cells in lines
    ]
    sentences = textwrap.wrap(str(result.headline), 100, break_long_words=False, break_on_hyphens=False)
    return section("Result", [*sentences, "", *table, "", one_line(describe_positive(result))])


def headline_values(result: Evaluation) -> dict[str, Any]:
    headline, positive = result.headline, result.positive
    return {
        "headline": str(headline),
        "measure": headline.measure or None,
        "beats_guessing": headline.beats_guessing,
        "positive": None if positive is None else result.scored.attribute.labels[positive],
        "intervals": result.intervals,
        "estimates": {name: found._asdict() for name, found in result.estimates.items()},
    }
